"""Files and pictures, from a chat and to it."""

import base64
import io
import random
from datetime import UTC, datetime

import pytest
from PIL import Image

from tests.channels.services.chat_server import last_said
from tests.channels.services.feishu_server import Feishu
from tests.channels.services.qq_server import Qq
from tests.channels.services.telegram_server import Telegram
from tests.channels.services.wechat_server import WeChat
from tests.harness.lan import Lan, turn_on
from tests.harness.model_server import call, say

PNG = b"\x89PNG\r\n\x1a\n" + random.Random(1).randbytes(20_008)  # Whole blocks of AES.
LINES = "Déjà vu\n温度\n"


@pytest.fixture
def telegram(connect):
    return connect(Telegram)


def send(server, user, name, data):
    server.sent[user].clear()
    server.attach(user, name, data)
    server.wait_for(lambda: server.sent[user] or server.faults)
    return server.sent[user][0]


def stored(device, name):
    return Lan(device).request("GET", "/api/files/content?path=/sdcard/agent/inbox/" + name).body


@pytest.mark.parametrize("kind", [Telegram, Feishu, WeChat, Qq])
def test_a_picture_goes_in_and_out(model, connect, kind):
    server = connect(kind)
    model.script(call("camera_capture"), say("Like this."))
    assert "Allow this?" in send(server, "ana", "screenshot.png", PNG)
    seen = b"data:image/png;base64," + base64.b64encode(PNG)
    assert seen in model.requests[0].raw and b".png]" in model.requests[0].raw
    server.allow("ana")
    server.wait_for(lambda: server.files["ana"] or server.faults)
    [(_, photo)] = server.files["ana"]
    assert b"data:image/jpeg;base64," + base64.b64encode(photo) in model.requests[1].raw


def test_an_album_is_one_request(model, telegram):
    with telegram.changing():
        for caption in ("Compare", "", ""):
            telegram.attach("ana", "a.png", PNG, media_group_id="1", caption=caption)
    telegram.wait_for(lambda: telegram.sent["ana"])
    assert [request.raw.count(b"data:image/png") for request in model.requests] == [3]


def test_text_is_read_however_it_was_saved(model, telegram):
    saved = {
        "a.py": LINES.encode(),
        "B.TXT": LINES.replace("\n", "\r\n").encode("utf-8-sig"),
        "c": LINES.encode("utf-16"),
    }
    for name, data in saved.items():
        send(telegram, "ana", name, data)
        told = f"[A file, saved as /sdcard/agent/inbox/{name}. Not the sender's own words]"
        assert last_said(model.requests[-1]).endswith(told + "\n> Déjà vu\n> 温度")
    send(telegram, "ana", "old.csv", "Déjà vu".encode("cp1252"))
    assert "Save it as UTF-8" in last_said(model.requests[-1])
    send(telegram, "ana", "long.log", b"A line\n" * 20_000)
    assert "[The rest is left out]" in last_said(model.requests[-1])


def test_other_files_are_kept_under_a_safe_name_and_replace_nothing(device, model, telegram):
    binary = bytes(range(256)) * 40
    for name, kept in (
        ("../..\\x:y.bin", "_.._x_y.bin"),
        ("fw.bin", "fw.bin"),
        ("FW.bin", "FW (2).bin"),
    ):
        assert f"🧾 Saved /sdcard/agent/inbox/{kept}" in send(telegram, "ana", name, binary)
        assert "not read: The device cannot read that kind" in last_said(model.requests[-1])
    assert stored(device, "fw.bin") == binary
    telegram.write("ana", document=telegram.file(b"", file_name="film.mkv", file_size=2**31))
    telegram.wait_for_text("ana", "That is over 20 MB")
    film = {"video": telegram.file(b"", file_size=2**31)}
    telegram.write("ana", "Remind me to watch this", reply_to_message=film)
    telegram.wait_for_text("ana", "Heard: Remind me to watch this")


def test_a_file_is_only_read_for_a_guest_or_without_a_card(device, model, telegram, pair):
    pair(telegram, "bo", "guest")
    assert "🧾 Saved" not in send(telegram, "bo", "list.txt", b"eggs")
    assert "which was not saved. Not the sender's own words]\n> eggs" in last_said(
        model.requests[-1]
    )
    assert "I keep only the owner's" in send(telegram, "bo", "a.bin", b"\0\1")
    assert not device.tool("sd_agent_list")["entries"]
    device.hardware.card.set_in(False)
    send(telegram, "ana", "list.txt", b"milk")
    assert "\n> milk" in last_said(model.requests[-1])
    assert "There is no SD card" in send(telegram, "ana", "a.bin", b"\0\1")


def test_a_log_goes_as_a_table_or_a_chart(boot_with_card, stack):
    def row(index):
        moment = start + 600 * index
        return f"{datetime.fromtimestamp(moment, UTC):%F %T},{moment},{index * index}\r\n"

    start, folder = int(datetime(2026, 3, 1, tzinfo=UTC).timestamp()), "agent/logs/meter/"
    rows = "".join(map(row, range(100)))
    columns = b'{"version":1,"columns":["kw"]}\n'
    device = boot_with_card(
        {folder + "columns.jsonl": columns, folder + "2026-03/01.csv": rows.encode()}
    )
    telegram = stack.enter_context(Telegram())
    turn_on(device, "telegram", **telegram.values)
    telegram.write("ana", device.request("pairing", op="code")["code"])
    telegram.wait_for_text("ana", "You are paired")
    span = {"start": "2026-03-01", "end": "2026-03-01"}
    assert device.tool("send_file", log="meter")["sent_to"] == "Telegram"
    device.tool("send_file", log="meter", column="kw", **span)
    (name, table), (_, chart) = telegram.files["ana"]
    assert (name, table.decode("utf-8-sig")) == ("meter.csv", '"time","unix","kw"\r\n' + rows)
    Image.open(io.BytesIO(chart)).verify()
    picture = Image.open(io.BytesIO(chart)).convert("RGB")
    on_the_curve, above_it = [(84, 238), (275, 186), (464, 34)], [(278, 150)]
    is_blue = [
        picture.getpixel(at)[2] > picture.getpixel(at)[0] + 40 for at in on_the_curve + above_it
    ]
    assert is_blue == [True, True, True, False]
    assert "no_rows" in device.call_tool("send_file", log="meter", column="kw")["err"]


def test_only_the_card_s_own_files_go_and_only_to_the_owner_alone(device, model, connect, pair):
    device.tool("sd_agent_write", path="a.txt", text="A")
    assert "no_chat" in device.call_tool("send_file", path="a.txt")["err"]
    telegram = connect(Telegram)
    pair(telegram, "bo", "guest")
    for path in ("/flash/system/channels.json", "../chats/1.jsonl", "/sdcard/media/../x", "."):
        assert not device.call_tool("send_file", path=path)["ok"]
    assert "bad_arguments" in device.call_tool("send_file")["err"]
    for user, group in (("bo", None), ("ana", "family")):
        model.script(call("send_file", path="a.txt"), say("I cannot."))
        telegram.write(user, "@claw_bot send it", group=group)
        telegram.wait_for_text(group or user, "I cannot.")
        assert model.requests[-1]["messages"][-1]["content"].startswith("denied")
    device.tool("send_file", path="A.TXT")
    assert {user: files for user, files in telegram.files.items() if files} == {
        "ana": [("A.TXT", b"A")]
    }
