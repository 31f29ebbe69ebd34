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
