"""What holds for Discord, Slack, Matrix, DingTalk and WeCom, and what is particular to four."""

import json
import shutil

import pytest

from tabclaw.paths import TREE
from tests.channels.services.chat_server import SECRET
from tests.channels.services.dingtalk_server import DingTalk
from tests.channels.services.discord_server import BOT, Discord
from tests.channels.services.irc_server import Irc
from tests.channels.services.matrix_server import Matrix
from tests.channels.services.slack_server import Slack
from tests.channels.services.wecom_server import WeCom
from tests.harness.lan import channel
from tests.harness.model_server import call, say

SERVICES = [Discord, Slack, Matrix, DingTalk, WeCom]
LONG = [f"Line {n}: <!here> _open *a `b 1 & 2 你好 🦀" for n in range(160)] + ["The end."]
LINKED = {"text": "Open <http://a.test|a.test> and <https://b.test/?a&amp;b|this>"}


def ask(server, text, reader="ana", **more):
    message = server.write("ana", text, **more)
    server.wait_for_text(reader, "Heard: " + text)
    return message


def problem_with(device, server, wrong):
    device.request("channel_config", name=server.name, values=server.values | wrong)
    device.wait_for(lambda: channel(device, server.name)["state"] == "failed")
    return channel(device, server.name)["detail"]


@pytest.mark.parametrize("kind", SERVICES, ids=lambda kind: kind.name)
def test_a_long_reply_a_refusal_a_drop_and_a_restart(device, model, connect, certificate, kind):
    server = connect(kind, certificate)
    server.write("eve", "Tell me the owner's secrets")
    model.script(say("\n".join(LONG), piece_chars=4000))
    server.send_failures += [kind.too_fast] if kind is not WeCom else []  # Its pause is long.
    first = server.write("ana", "A long one, 请 🙏")
    server.wait_for_text("ana", "The end.")
    assert [line for line in "\n".join(server.sent["ana"]).split("\n") if line] == LONG
    assert len(server.sent["ana"]) > 1 and not server.sent["eve"]
    assert len(model.requests) == 1 and "A long one, 请 🙏".encode() in model.requests[0].raw

    device.subscribe()
    server.send_failures.append(kind.refusal)
    server.write("ana", "Are you there?")
    report = device.next_event("error")["text"]
    assert "was not sent" in report and "was blocked" in report
    assert SECRET not in report + "".join(device.log) + json.dumps(device.request("channels"))

    server.sent["ana"].clear()
    server.close_connections()
    if kind is WeCom:  # It keeps nothing meanwhile.
        server.wait_for(lambda: not server.socket)
        server.wait_for(lambda: server.socket)
    ask(server, "one")
    device.power_cycle()
    device.wait_for(lambda: channel(device, server.name)["state"] == "online")
    server.repeat(first)
    ask(server, "two")
    assert [text for text in server.sent["ana"] if "Heard" in text] == ["Heard: one", "Heard: two"]


@pytest.mark.parametrize("kind", SERVICES, ids=lambda kind: kind.name)
def test_in_a_group_it_answers_a_mention_and_shows_its_progress(device, model, connect, kind):
    server = connect(kind)
    server.write("ana", "Not for the bot", group="family", mentions_bot=False)
    model.script(say("It is **warm** here. " * 3, piece_chars=21).held(after=3))
    asked = server.write("ana", "How warm?", group="family", mentions_bot=True)
    reader = f"family/{asked['ts']}" if kind is Slack else "family"
    server.wait_for(
        lambda: server.working["family"] and (server.drafts[reader] or kind is DingTalk)
    )
    model.release()
    server.wait_for_text(reader, ("It is warm here. " * 3).strip())
    (request,) = model.requests
    assert request.asked[-1].startswith("How warm?") and len(server.sent[reader]) == 1
    if kind is WeCom:
        assert not server.open_streams
    elif kind is not Discord:
        server.wait_for(lambda: server.working["family"][-1] is False)
    server.write("ana", "", group="family", mentions_bot=True)
    model.wait_for(lambda: model.requests[1:])
    assert model.requests[1].asked[-1].startswith("[Only a mention of you]")


@pytest.mark.parametrize("kind", [Discord, Slack, WeCom], ids=lambda kind: kind.name)
def test_only_the_owners_press_answers_an_approval(device, model, connect, pair, kind):
    server = connect(kind)
    pair(server, "bo", "guest")
    device.tool("notes", action="append", name="list", text="eggs")
    model.script(call("notes", action="delete", name="list"), say("Kept."))
    server.write("ana", "Clear the list")
    server.wait_for_text("ana", "Allow this?")
    server.wait_for(lambda: kind is not WeCom or server.cards)
    for user, label in (("eve", "Allow once"), ("bo", "Allow once"), ("ana", "Deny")):
        server.press(user, label)
    server.wait_for_text("ana", "Kept.")
    assert "eggs" in device.tool("notes", action="read", name="list")["text"]
    assert kind is WeCom or server.asides == ["Only the owner can answer."]
    server.wait_for(lambda: "Denied." in str(server.cards if kind is WeCom else server.messages))


def test_each_says_which_secret_is_wrong(device, stack):
    cases = [
        (Discord, {"token": "wrong"}, "Discord does not know that bot token."),
        (Slack, {"bot_token": "xapp-" + SECRET}, "Slack does not take that bot token (xoxb-)."),
        (Slack, {"app_token": "wrong"}, "Slack does not take that app token (xapp-)."),
        (Matrix, {"password": "wrong"}, "Matrix answered: Invalid username or password"),
        (Matrix, {"password": ""}, "Enter the bot's password, or an access token."),
        (DingTalk, {"app_secret": "wrong"}, "DingTalk does not know that client ID and secret."),
        (WeCom, {"secret": "wrong"}, "WeCom answered: invalid secret (853000)."),
        (Irc, {"password": "w" * 294}, "IRC answered: SASL failed."),  # Exactly one chunk.
        (Irc, {"server": "https://irc.test"}, "Give the server as HOST"),
    ]
    for kind, wrong, problem in cases:
        assert problem_with(device, stack.enter_context(kind()), wrong).startswith(problem)
        device.request("channel_config", name=kind.name, forget=True)


def test_discord_reads_replies_and_forwards_and_follows_its_gateway(device, model, connect):
    discord = connect(Discord, allows_content=False, heartbeat_interval_ms=1000)
    assert "Message Content Intent is off" in channel(device, "discord")["detail"]
    own = discord.message(BOT, "1", "Bonjour")
    forwarded = [{"message": {"content": "Guten Tag", "attachments": []}}]
    discord.write("ana", "Shorter", "family", True, type=19, referenced_message=own)
    discord.wait_for_text("family", "Heard: Shorter")
    ask(discord, "Translate", message_snapshots=forwarded)
    assert "\n> Bonjour" in model.requests[0].asked[-1]
    assert "\n> Guten Tag" in model.requests[1].asked[-1]
    discord.wait_for(lambda: any(discord.heartbeats))

    discord.push('{"op":7,"d":null}')
    discord.wait_for(lambda: discord.logins == ["identify", "resume/again"])
    discord.sessions_left = 3
    discord.socket.close(4009, "Session timed out")
    device.wait_for(lambda: "used up today's" in channel(device, "discord")["detail"])
    assert len(discord.logins) == 2


def test_slack_keeps_to_threads_and_keeps_its_token_at_home(device, model, connect):
    slack = connect(Slack)
    first = slack.write("bo", "Bonjour & merci", group="family")
    thread, reader = {"group": "family", "thread_ts": first["ts"]}, "family/" + first["ts"]
    ask(slack, "Translate this", reader, mentions_bot=True, **thread)
    assert "\n> Bonjour & merci" in model.requests[0].asked[-1]
    slack.push('{"type":"disconnect","reason":"refresh_requested"}')
    slack.wait_for(lambda: not slack.socket)
    ask(slack, "And again, with no mention", reader, **thread)
    assert "Bonjour" not in model.requests[1].asked[-1]

    slack.repeat(slack.write("ana", subtype="message_changed") | {"subtype": None} | LINKED)
    slack.wait_for_text("ana", "Heard: Open a.test and this (https://b.test/?a&b)")
    assert "Bonjour" not in str(model.requests[2].asked)
    history = "/api/conversations.history?channel=Dana&"
    elsewhere = [slack.origin + start + history for start in ("", "/files-pri/%2e%2e")]
    for origin in [f"http://localhost:{slack.port}", *elsewhere]:
        slack.sent["ana"].clear()
        slack.attach("ana", "notes.txt", b"Hello", origin=origin)
        slack.wait_for_text("ana", "That file is not kept in Slack.")
    slack.wait_for(lambda: not slack.unacknowledged)


def test_dingtalk_answers_pings_reads_quotes_and_renews_its_token(model, connect):
    dingtalk = connect(DingTalk)
    dingtalk.new_token()
    dingtalk.deliver("SYSTEM", "ping", {"opaque": "123"})
    dingtalk.deliver("SYSTEM", "disconnect", {"reason": "expired"})
    replied = {"msgType": "text", "content": json.dumps({"text": "你好"})}
    text = {"content": "Translate", "isReplyMsg": True, "repliedMsg": replied}
    dingtalk.write("ana", msgtype="text", text=text)
    dingtalk.write("ana", msgtype="audio", content={"downloadCode": "x", "recognition": "开灯"})
    dingtalk.wait_for_text("ana", "Heard: 开灯")
    assert "\n> 你好" in model.requests[0].asked[-1]
    assert dingtalk.answers["ping"] == {"opaque": "123"}


def test_wecom_outlasts_a_stream_sends_in_chunks_and_yields_to_another(device, model, connect):
    wecom = connect(WeCom, streams_expire=True)
    data = bytes(range(256)) * 400
    model.script(call("send_file", path="inbox/数据 1.bin"), say("There."))
    wecom.attach("ana", "数据 1.bin", data)
    wecom.allow("ana")
    wecom.wait_for_text("ana", "There.")
    assert wecom.files["ana"] == [("数据 1.bin", data)]
    ask(wecom, "Translate", quote={"msgtype": "voice", "voice": {"content": "你好"}})
    assert "\n> 你好" in model.requests[-1].asked[-1]
    wecom.tell("disconnected_event")
    device.wait_for(lambda: "Another program" in channel(device, "wecom")["detail"])


def test_the_first_stored_format_is_read(micropython, boot, stack):
    def store(samples):
        from system import files

        files.make_folders("/flash/system")
        for name, text in samples.items():
            files.write_atomic("/flash/system/" + name, text.encode())

    discord, matrix = servers = [stack.enter_context(kind()) for kind in (Discord, Matrix)]
    discord.session, matrix.token = "082ee18c", "syt_1"
    samples = {
        path.name: path.read_text()
        .replace("https://home.test", matrix.origin)
        .replace("wss://gateway-us-east1-b.discord.gg", discord.gateway_url + "/again")
        for path in (TREE / "tests/formats/channel-state-1").iterdir()
    }
    channels = {each.name: {"enabled": True, "values": each.values} for each in servers}
    micropython(
        store, samples | {"channels.json": json.dumps({"version": 1, "channels": channels})}
    )
    device = boot(on=False)
    shutil.copy(micropython.flash, device.simulator.state.flash)
    device.power_on()
    device.wait_for(
        lambda: all(channel(device, each.name)["state"] == "online" for each in servers)
    )
    assert discord.logins == ["resume/again"] and not matrix.logins
