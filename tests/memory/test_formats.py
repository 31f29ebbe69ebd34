"""What the first release stored opens whole. The index is left out: it is made from the rest."""

from pathlib import Path

from tabclaw.paths import TREE
from tests.harness.model_server import say

SAMPLE = TREE / "tests/formats" / "memory-1"


def test_the_memory_and_skill_formats(device, model, memory):
    for path in filter(Path.is_file, SAMPLE.rglob("*")):
        device.request("fs_write", path=f"/flash/{path.relative_to(SAMPLE)}", text=path.read_text())
    device.power_cycle()
    assert memory.search("sugar")[0] == "Tea:\nno sugar"
    assert memory.search("locker") == ["Lockers are handy."]
    model.script(say("- 妹妹在上海"))
    assert device.request("mem_consolidate")["consolidated"] == 1
    (notice,) = device.request("chat_session", op="history", id=1)["messages"]
    assert "SD card" in notice["content"]
    device.request("chat_session", op="open", id=2)
    assert device.tool("skill_list")["active"] == ["tea"]


async def open_packed(rig, sample):
    from system import files

    for name, data in sample:
        files.make_folders(f"/flash/chats/{name}".rpartition("/")[0])
        files.write_atomic(f"/flash/chats/{name}", bytes.fromhex(data))
    device = rig.Device()
    said = [(each["title"], device.history(each["id"])) for each in device.chats.summaries(9)]
    return said, device.chats.get(1).listed("groups"), await device.find("Lisbon")


def test_packed_conversations(rig):
    folder = SAMPLE.with_name("chats-2")
    paths = filter(Path.is_file, folder.rglob("*"))
    sample = [(str(path.relative_to(folder)), path.read_bytes().hex()) for path in paths]
    said, groups, found = rig(open_packed, sample)
    assert said == [
        ["Tea time", ["Tea time", "Milk?", "No milk", "Noted."]],
        ["I was in Lisbon", ["I was in Lisbon", "Lovely café."]],
    ]
    assert (groups, found) == (["card"], [["1.jsonl"], None])


def shown(record, text):
    from memory.search import forgotten
    from system import files

    files.make_folders("/flash/memory")
    files.write_atomic(forgotten.PATH, record.encode())
    return forgotten.FORGOTTEN.without(text)


def test_the_second_format_of_what_was_forgotten(micropython):
    record = (SAMPLE.with_name("forgotten-2") / "memory" / "forgotten.jsonl").read_text()
    said = "My cat is Miso. My cat is grey. Her cat is Miso."
    assert micropython(shown, record, said) == "My cat is grey. Her cat is Miso."
