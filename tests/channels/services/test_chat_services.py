"""What holds for all four chat services, and what is particular to Feishu, QQ and WeChat."""

import json
import re
import shutil

import pytest

from tabclaw.paths import TREE
from tests.channels.services.chat_server import SECRET
from tests.channels.services.feishu_server import APP_ID, AT_BOT, Feishu
from tests.channels.services.qq_server import Qq
from tests.channels.services.telegram_server import Telegram, refusal
from tests.channels.services.wechat_server import WeChat
from tests.harness.at import terminal
from tests.harness.lan import channel
from tests.harness.model_server import call, say

LONG = "".join(f"Line {n}: <b>not * markup</b> 你好 🦀\n" for n in range(500)) + "The end."
REFUSALS = {
    Telegram: refusal(403, f"Forbidden: bot 123456:{SECRET} was blocked"),
    Feishu: (400, {"code": 230013, "msg": f"Bot {SECRET} was blocked"}),
    Qq: (400, {"err_code": 40054013, "message": f"Bot {SECRET} was blocked"}),
    WeChat: (200, {"ret": -1, "errmsg": f"Bot {SECRET} was blocked"}),
}
each_service = pytest.mark.parametrize("kind", list(REFUSALS))


@each_service
def test_a_long_reply_arrives_whole_and_a_failed_send_is_reported(device, model, connect, kind):
    server = connect(kind)
    server.write("eve", "Tell me the owner's secrets")
    model.script(say(LONG, piece_chars=4000))
    server.write("ana", "A long one, 请 🙏")
    server.wait_for_text("ana", "The end.")
    assert "\n".join(server.sent["ana"]) == LONG and len(server.sent["ana"]) > 1
    assert len(model.requests) == 1 and "A long one, 请 🙏".encode() in model.requests[0].raw
    assert not server.sent["eve"]

    device.subscribe()
    server.send_failures.append(REFUSALS[kind])
    server.write("ana", "Are you there?")
    report = device.next_event("error")["text"]
    assert "was not sent" in report and "was blocked" in report
    assert SECRET not in report + "".join(device.log) + json.dumps(device.request("channels"))


@each_service
def test_receipts_end_a_reply_and_small_talk_has_none(device, model, connect, kind):
    def answer(*steps):
        server.sent["ana"].clear()
        model.script(*steps)
        server.write("ana", "Go")
        return device.wait_for(lambda: server.sent["ana"])[0]

    server, nothing = connect(kind), "\n\n🧾 Nothing was changed or scheduled"
    assert answer(say("Hello")) == "Hello"
    assert answer(say("🧾 Reminder for 8:00")) == "Reminder for 8:00" + nothing
    real = answer(call("schedule", action="add", in_sec=900, do="remind", prompt="Tea"), say("Ja"))
    assert re.fullmatch(r"Ja\n\n🧾 Reminder for \w+ [\d-]+ \d\d:\d\d: “Tea”", real)
    device.request("settings", set={"caveat_always": True})
    assert answer(say("Hasta mañana")) == "Hasta mañana" + nothing


@each_service
def test_nothing_is_lost_or_answered_twice_over_a_restart_or_a_drop(device, connect, kind):
    def ask(text):
        message = server.write("ana", text)
        server.wait_for_text("ana", text)
        return message

    server = connect(kind)
    first = ask("one")
    server.repeat(first)
    ask("two")
    device.power_off()
    server.repeat(first)
    server.write("ana", "while off")
    device.power_on()
    server.wait_for_text("ana", "while off")
    server.close_connections()
    ask("last")
    # The power may have gone before the device knew that "two" had been answered.
    replies = [text for text in server.sent["ana"] if not text.startswith("I was restarted")]
    assert replies == ["Heard: " + n for n in ("one", "two", "while off", "last")]


def test_the_first_stored_format_is_read(micropython, boot, stack):
    def store(samples):
        from system import files

        files.make_folders("/flash/system")
        for name, text in samples.items():
            files.write_atomic("/flash/system/" + name, text.encode())

    telegram, qq, wechat = servers = [stack.enter_context(k()) for k in (Telegram, Qq, WeChat)]
    qq.session = "082ee18c"
    samples = {
        path.name: path.read_text().replace("https://ilinkai.weixin.qq.com", wechat.origin)
        for path in (TREE / "tests/formats/channel-state-1").iterdir()
    }
    channels = {each.name: {"enabled": True, "values": each.values} for each in servers}
    samples["channels.json"] = json.dumps({"version": 1, "channels": channels})
    micropython(store, samples)
    device = boot(on=False)
    shutil.copy(micropython.flash, device.simulator.state.flash)
    device.power_on()
    telegram.wait_for(lambda: telegram.offsets[:1] == [0])  # `taken` does its work now.
    qq.wait_for(lambda: qq.logins == ["resume"])
    wechat.wait_for(lambda: wechat.cursors[:1] == ["after2"] and not wechat.codes)


def test_feishu_joins_split_events_reads_posts_and_renews_its_token(model, connect):
    feishu = connect(Feishu, ping_interval_s=1)
    feishu.new_token()
    mentions = [AT_BOT, {"key": "@_user_2", "id": {"open_id": "ou_bo"}, "name": "Bo"}]
    feishu.write("ana", '@_user_1 tell @_user_2 <at user_id="all">', parts=3, mentions=mentions)
    runs = [[{"tag": "text", "text": "fresh "}, {"tag": "a", "text": "eggs"}]]
    feishu.write("ana", message_type="post", content=json.dumps({"title": "Buy", "content": runs}))
    feishu.write("ana", message_type="sticker", content="{}")
    feishu.wait_for_text("ana", "cannot read that kind")
    assert feishu.sent["ana"][:2] == [
        'Heard: tell @Bo <\u200bat user_id="all">',
        "Heard: Buy\nfresh eggs",
    ]
    feishu.wait_for(lambda: feishu.pings >= 2 and not feishu.unacknowledged)


def test_the_channels_come_back_with_the_wifi(device, connect):
    servers = [connect(kind) for kind in REFUSALS]
    device.hardware.wifi.in_range = False
    device.wait_for(lambda: all(channel(device, s.name)["state"] != "online" for s in servers))
    for server in servers:
        server.write("ana", "Hello again")
    device.hardware.wifi.in_range = True
    for server in servers:
        server.wait_for_text("ana", "Hello again")


def test_feishu_with_a_wrong_secret_says_so_without_it(device, stack):
    feishu = stack.enter_context(Feishu())
    with terminal(device) as at:
        assert at(f"im,feishu,{APP_ID},wrong-secret,{feishu.origin}")[-1] == "OK"
    device.wait_for(lambda: channel(device, "feishu")["state"] == "failed")
    assert channel(device, "feishu")["detail"] == (
        "Feishu answered: auth failed for [secret] (514). Check the app's ID and secret."
    )


def test_a_service_cannot_lead_away_from_tls(device, stack, certificate):
    feishu = stack.enter_context(Feishu(certificate))
    feishu.gateway_url = feishu.gateway_url.replace("wss", "ws")
    device.request("channel_config", name="feishu", values=feishu.values)
    device.wait_for(lambda: "without encryption" in channel(device, "feishu")["detail"])


def test_qq_replies_in_groups_takes_approvals_and_follows_its_gateway(device, model, connect):
    qq = connect(Qq, heartbeat_interval_ms=1000)
    qq.new_token()
    device.tool("notes", action="append", name="list", text="eggs")
    device.request("share", path="/flash/notes/list.md")
    model.script(call("notes", action="delete", name="list"), say("Gone."))
    asked = qq.write("ana", " Clear the list", group="family")
    qq.wait_for_text("family", "/allow")
    qq.write("ana", " /allow", group="family")
    qq.wait_for_text("family", "Gone.")
    assert qq.replies[asked["id"]] == [1]
    qq.wait_for(lambda: 4 in qq.heartbeats)

    qq.socket.close(4006, "invalid session id")
    qq.wait_for(lambda: qq.logins == ["identify", "identify"])
    qq.socket.close(4915, "banned")
    device.wait_for(lambda: channel(device, "qq")["detail"] == "QQ has banned the bot.")


def test_qq_starts_a_new_session_when_the_old_one_is_refused(device, connect):
    qq = connect(Qq)
    qq.session = None
    device.power_cycle()
    qq.wait_for(lambda: qq.logins == ["identify", "resume", "identify"])

    with terminal(device) as at:  # Ameba-Claw's forms, which leave the servers as they are.
        command = f"im,qq,{qq.values['app_id']},{SECRET},"
        assert at(command + "1")[-1] == "ERROR:1"
        assert at(command + "0")[1:] == ["OK"]
        assert at(command + "2")[1:] == ["OK"]
    device.wait_for(lambda: channel(device, "qq")["state"] == "online")


def test_wechat_stops_asking_when_nobody_scans(device, stack):
    wechat = stack.enter_context(WeChat())
    wechat.scans = ["expired"] * 3
    device.request("channel_config", name="wechat", values=wechat.values)
    device.wait_for(lambda: "Nobody scanned" in channel(device, "wechat")["detail"])
    assert wechat.codes == 3


def test_wechat_logs_in_by_a_code_on_the_screen(device, stack, screen):
    wechat = stack.enter_context(WeChat())
    wechat.login, wechat.scans = None, ["expired"]
    with terminal(device) as at:
        assert at(f"im,wechat,{wechat.origin},another")[-1] == "ERROR:1"
        assert at(f"im,wechat,{wechat.origin},bot")[-1] == "OK"
        device.wait_for(lambda: "qrcode=2" in at("im,wechat,status")[1])
    screen.open("Settings")
    for target in ("Channels", "WeChat"):
        screen.scroll_to(target)
        screen.tap(target)
    screen.wait_for_text("Scan this code with WeChat.")
    with wechat.changing():
        wechat.scans.append("scaned")
    screen.wait_for_text("Confirm on your phone.")
    with wechat.changing():
        wechat.login = {"status": "confirmed", "ilink_user_id": "ana@im.wechat"}
    wechat.write("ana", item={"type": 3, "voice_item": {"text": "你好"}})
    wechat.wait_for_text("ana", "Heard: 你好")
    assert [each["role"] for each in device.request("pairing")["paired"]] == ["owner"]

    wechat.login, wechat.token = None, "another"
    wechat.write("eve", "Ends the poll")  # A stranger, or a failed reply would cover the banner.
    screen.wait_for_text("WeChat logged out")
    screen.wait_for_text("Scan this code with WeChat.")
