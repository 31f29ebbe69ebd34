"""The agent's folder on the card, and a card that is missing, pulled or full."""

import itertools
import subprocess
import sys

import pytest

from tests.harness.model_server import call, say

REFUSED = {
    "../x.txt": "'..'",
    "a/../../x.txt": "'..'",
    "/sdcard/agent/../media/x.txt": "'..'",
    "/sdcard/agents/x.txt": "outside",
    "/sdcard/media/x.txt": "outside",
    "/flash/system/settings.json": "outside",
    "..\\x.txt": "cannot hold any of",
    "0:/x.txt": "cannot hold any of",
    "x.txt.": "end with a dot",
    "x.txt ": "end with a dot",
    "a./x.txt": "end with a dot",
    "x.txt.TMP~": "half written",
    "a//x.txt": "two slashes",
    "x.txt\0.md": "control character",
    "CON.txt": "Windows",
    "lpt1/x.txt": "Windows",
    "x" * 252 + ".txt": "at most 255",
    "🙂" * 126 + ".txt": "at most 255",
    ("温" * 250 + "/") * 3 + "x.txt": "at most 2000",
    "a/" * 8 + "x.txt": "8 names deep",
    "main.py": "must end in .txt, .md, .json, .csv",
    "": "must end in",
}


def error_of(device, tool, **arguments):
    reply = device.call_tool(tool, **arguments)
    assert not reply["ok"], reply
    return reply["err"]


def test_a_file_is_created_listed_and_read(device, card_files):
    written = device.tool("sd_agent_write", path="logs/Day 1.csv", text="温度,21\n", confirm=True)
    assert written == {"path": "/sdcard/agent/logs/Day 1.csv", "bytes": 10}
    assert device.tool("sd_agent_list")["entries"] == [{"name": "logs/"}]
    assert device.tool("sd_agent_list", path="./logs/")["entries"] == [
        {"name": "Day 1.csv", "bytes": 10}
    ]
    device.power_cycle()
    assert device.tool("sd_agent_read", path="/SDCARD/Agent/LOGS/day 1.CSV")["text"] == "温度,21\n"
    assert card_files(device) == {written["path"]: "温度,21\n".encode()}


def test_no_spelling_replaces_a_file_or_leaves_the_folder(device, card_files):
    device.tool("sd_agent_write", path="shopping list.txt", text="milk")
    for alias in ("shopping list.txt", "SHOPPING LIST.TXT", "SHOPPI~1.TXT"):
        assert error_of(device, "sd_agent_write", path=alias, text="gone").startswith("exists:")
    for path, rule in REFUSED.items():
        for tool, more in (("sd_agent_write", {"text": "x"}), ("sd_agent_read", {})):
            error = error_of(device, tool, path=path, **more)
            assert error.startswith("bad_path:") and rule in error, (path, error)
    assert error_of(device, "sd_agent_list", path="..").startswith("bad_path:")
    assert error_of(device, "sd_agent_read", path="none.txt").startswith("not_found:")
    assert error_of(device, "sd_agent_write", path="a.md", text="é" * 2049).startswith("too_large:")
    assert card_files(device) == {"/sdcard/agent/shopping list.txt": b"milk"}


def test_files_from_a_computer_are_read_in_pages(boot_with_card):
    long = "a€" * 3000
    contents = {f"agent/many/{number}.txt": b"" for number in range(70)}
    contents["agent/long.md"] = b"\xef\xbb\xbf" + long.encode()
    contents["agent/wide.txt"] = "hello".encode("utf-16")
    contents["agent/latin.txt"] = "café au lait".encode("latin-1")
    contents["agent/café.txt"] = b""
    contents["agent/._long.md"] = b"left by macOS"
    device = boot_with_card(contents)

    page, text = {"next_offset": 0}, ""
    while "next_offset" in page:
        page = device.tool("sd_agent_read", path="long.md", offset=page["next_offset"])
        text += page["text"]
    assert text == long
    assert device.tool("sd_agent_read", path="wide.txt")["text"] == "hello"
    assert error_of(device, "sd_agent_read", path="latin.txt").startswith("not_text:")
    assert device.tool("sd_agent_read", path="many/0.txt", offset=9)["text"] == ""
    listed = sorted(entry["name"] for entry in device.tool("sd_agent_list")["entries"])
    assert listed == ["café.txt", "latin.txt", "long.md", "many/", "wide.txt"]
    first = device.tool("sd_agent_list", path="many")
    rest = device.tool("sd_agent_list", path="many", offset=first["next_offset"])
    assert len({entry["name"] for entry in first["entries"] + rest["entries"]}) == 70
    assert "next_offset" not in rest


def test_a_card_can_come_and_go(boot):
    device = boot(on=False)
    device.hardware.card.set_in(False)
    device.power_on()
    assert error_of(device, "sd_agent_list").startswith("no_card:")
    device.hardware.card.set_in(True)
    device.tool("sd_agent_write", path="a.txt", text="kept")
    device.hardware.card.set_in(False)
    device.hardware.card.set_in(True)  # Too quickly for the firmware to see it go.
    assert device.tool("sd_agent_read", path="a.txt")["text"] == "kept"


def test_a_card_pulled_at_any_write_keeps_every_file_whole(device):
    text = "0123456789" * 400
    device.tool("sd_agent_write", path="old.txt", text="old")
    for writes in itertools.count():
        device.hardware.card.pull_after(writes)
        reply = device.call_tool("sd_agent_write", path=f"a new file {writes}.txt", text=text)
        device.hardware.card.set_in(True)
        for entry in device.tool("sd_agent_list")["entries"]:
            wanted = "old" if entry["name"] == "old.txt" else text
            assert device.tool("sd_agent_read", path=entry["name"])["text"] == wanted
        if reply["ok"]:
            break
        assert reply["err"].startswith("card_removed:")
    assert writes > 3


def test_a_full_card_says_so_and_keeps_no_part_of_the_file(boot_with_card, card_files):
    device = boot_with_card({}, size=128 * 1024)
    for count in itertools.count():
        reply = device.call_tool("sd_agent_write", path=f"{count}.txt", text="x" * 3000)
        if not reply["ok"]:
            break
    assert reply["err"].startswith("card_full:")
    assert list(card_files(device).values()) == [b"x" * 3000] * count


def test_the_model_creates_a_file_without_asking(device, model):
    device.configure_model(model.url)
    model.script(call("sd_agent_write", path="a.txt", text="x"), say("Saved"))
    device.ask("Save x")
    assert device.tool("sd_agent_read", path="a.txt")["text"] == "x"


async def format_and_swap():
    import os

    from boards.sim.card_slot import SDCard
    from system.card import Card
    from system.errors import HardwareError
    from system.events import Events

    async def code(step):
        try:
            await step()
        except HardwareError as error:
            return error.code

    async def write():
        card.create("/sdcard/agent/a.txt", [b"a"])

    slot, events, states = SDCard(slot=0, width=4, ldo=4), Events(), []
    events.on("card", lambda event: states.append(event["state"]))
    slot.ioctl(1, 0)
    slot.writeblocks(0, b"\xeb\x76\x90EXFAT   " + bytes(501))
    card = Card(slot, events)
    codes = [await code(write), await code(card.format), await code(write)]
    with card:
        codes.append(await code(card.format))
        left_open = open("/sdcard/agent/b.txt", "wb")  # noqa: SIM115
    await card.format()
    try:
        left_open.write(bytes(2048))
    except OSError:
        codes.append("dead")
    return codes, states[:3], sorted(os.listdir("/sdcard")), os.listdir("/sdcard/agent")


def test_formatting_mends_a_foreign_card_and_an_old_file_cannot_reach_it(micropython, hardware):
    assert micropython(format_and_swap, hardware=hardware) == [
        ["card_unformatted", None, None, "busy", "dead"],
        ["unformatted", "absent", "ready"],
        ["agent", "media"],
        [],
    ]


def forget_a_file():
    import gc

    from boards.sim.card_slot import SDCard
    from system.card import Card
    from system.events import Events

    with Card(SDCard(slot=0, width=4, ldo=4), Events()):
        for number in range(8):  # A stale pointer on the stack may keep the last few alive.
            open(f"/sdcard/{number}.txt", "w").write("kept")  # noqa: SIM115
        gc.collect()
        with open("/sdcard/0.txt") as file:
            return file.read()


@pytest.mark.simulator_only  # The stock tier's disk is in Python, and allocates.
def test_the_collector_can_close_a_forgotten_file(micropython, hardware):
    assert micropython(forget_a_file, hardware=hardware) == "kept"
    assert "Traceback" not in micropython.output


def answers_to_fatfs():
    from system.card import _Insertion

    class Slot:
        def __init__(self, answer):
            self.readblocks = self.writeblocks = lambda block, buffer: answer
            self.ioctl = lambda request, argument: 0

    return [
        repr(move(0, bytearray(512)))
        for answer in (0, -5, False)
        for move in (_Insertion(Slot(answer)).readblocks, _Insertion(Slot(answer)).writeblocks)
    ]


def test_fatfs_gets_zero_or_an_errno_for_each_answer_of_the_real_slot(micropython):
    assert micropython(answers_to_fatfs) == ["0", "0", "-5", "-5", "-5", "-5"]


def test_mpremote_puts_a_file_on_the_card(device, tmp_path):
    (tmp_path / "notes.txt").write_text("from a computer")
    with device.port_released() as port:
        command = [sys.executable, "-m", "mpremote", "connect", port, "resume"]
        subprocess.run([*command, "cp", tmp_path / "notes.txt", ":/sdcard/agent/"], check=True)
    device.power_cycle()
    assert device.tool("sd_agent_read", path="notes.txt")["text"] == "from a computer"
