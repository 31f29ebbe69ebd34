"""Everything fits in ten sockets, and the screen's own chat never waits for one."""

from tests.channels.remote.post_office import TOKEN
from tests.harness.lan import Lan, channel, turn_on
from tests.harness.model_server import say

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


def watch(lan):
    """A browser's live stream."""
    head = f"GET /api/sessions/1/live HTTP/1.1\r\nAuthorization: Bearer {lan.token}\r\n\r\n"
    client = lan.connect(head.encode())
    assert client.recv(15) == b"HTTP/1.1 200 OK"
    return client


def test_four_channels_mcp_and_two_model_calls_at_once(device, office, model, pair, lan):
    mcp = Lan(device, "mcp")
    for number in range(1, 5):
        pair(f"person{number}", box=f"post{number}")
    browsers = [watch(lan) for _ in range(4)]
    model.script(say("First").held(), say("For the screen").held())
    model.always(say("Next"))
    office.write("person1", "Hello", box="post1")
    model.wait_until_held()
    for number in range(2, 5):
        office.write(f"person{number}", "Hello", box=f"post{number}")
    request_id = device.submit("Hello")
    model.wait_for_requests(2)
    assert mcp.ok("POST", "/mcp", PING)["result"] == {}
    model.release()
    model.release()
    assert device.finish(request_id)["last_reply"] == "For the screen"
    office.wait_for_text("person1", "First")
    for number in range(2, 5):
        office.wait_for_text(f"person{number}", "Next")
    for browser in browsers:
        browser.close()


def test_the_screen_is_answered_when_every_other_socket_is_taken(device, office, model, pair, lan):
    pair("ana")
    for number in range(2, 8):
        turn_on(device, f"post{number}", token=TOKEN, url=office.origin)
    device.request("channel_config", name="post8", values={"token": TOKEN, "url": office.origin})
    device.wait_for(lambda: "no socket left" in channel(device, "post8")["detail"])

    model.script(say("For ana").held(), say("For the screen"))
    with watch(lan):
        office.write("ana", "Hello")
        model.wait_until_held()
    assert device.ask("Hello")["last_reply"] == "For the screen"
    model.release()
    office.wait_for_text("ana", "For ana")
    assert lan.request("GET", "/api/config").status == 200
