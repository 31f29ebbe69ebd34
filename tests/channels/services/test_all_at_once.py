"""Every channel on one device, over TLS wherever the real service has it."""

import json

from tests.channels.services.camera import Camera
from tests.channels.services.feishu_server import Feishu
from tests.channels.services.qq_server import Qq
from tests.channels.services.telegram_server import Telegram
from tests.channels.services.wechat_server import WeChat
from tests.harness.at import terminal
from tests.harness.lan import Lan, channel, turn_on
from tests.harness.model_server import say

QUESTION = "What is the capital of Peru?"
SERVICES = (Telegram, Feishu, Qq, WeChat)


def test_the_same_question_is_answered_through_every_channel(
    device, model, connect, certificate, start_broker, stack
):
    """All eight standing sockets are in use, so everything but the screen shares one more."""
    servers = [connect(kind, certificate) for kind in SERVICES]
    broker = start_broker(certificate)
    home = broker.join(device)
    broker.pair(device, home)
    turn_on(device, "maixcam", allowed="127.0.0.1")
    camera = stack.enter_context(Camera(device))
    device.wait_for(lambda: "Connected" in channel(device, "maixcam")["detail"])
    web, mcp = Lan(device), Lan(device, "mcp")
    session = web.ok("POST", "/api/sessions")["id"]
    answers = {f"Lima, number {n}." for n in range(100, 109)}
    first, *others = sorted(answers)
    model.script(say(first).held(), *map(say, others))

    web.ok("POST", f"/api/sessions/{session}/messages", {"text": QUESTION})
    model.wait_until_held()
    for server in servers:
        server.write("ana", QUESTION)
    broker.publish(home + "/ask/peru", QUESTION)
    camera.send("ask", text=QUESTION)
    heard = [device.ask(QUESTION)["last_reply"]]  # The screen is answered while all others wait.
    with terminal(device) as at:
        at.send(f"ask,{QUESTION},sid,peru")
        assert len(model.requests) == 2
        model.release()
        heard += [line for line in at.read() if "Lima" in line]

    for server in servers:
        server.wait_for_text("ana", "Lima")
        heard += server.sent["ana"]
    broker.wait_for_text(home + "/reply/peru", "Lima")
    heard += [each["text"] for each in broker.objects(home + "/reply/peru")]
    heard.append(camera.command()["message"])
    assert first in json.dumps(web.ok("GET", f"/api/sessions/{session}/messages"))
    assert sorted(heard) == others
    for request in model.requests:
        assert request.raw.count(QUESTION.encode()) == 1 and b"Lima" not in request.raw
    assert len(model.requests) == 9 and "uptime_s" in status_over(mcp)


def test_four_channels_the_mcp_server_and_a_model_call_leave_room_for_the_screen(
    device, model, connect
):
    servers, mcp = [connect(kind) for kind in SERVICES], Lan(device, "mcp")
    model.script(say("From afar").held(), say("At the device"))
    for server in servers:
        server.write("ana", "Hello")
    model.wait_until_held()
    assert "uptime_s" in status_over(mcp)
    assert device.ask("Hello")["last_reply"] == "At the device"
    model.release()
    for server in servers:
        server.wait_for(lambda server=server: server.sent["ana"])
    assert not [line for line in device.log if "failed" in line or "not sent" in line]


def status_over(mcp):
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "get_status"}}
    accept = {"Accept": "application/json, text/event-stream"}
    return mcp.request("POST", "/mcp", call, headers=accept).body.decode()
