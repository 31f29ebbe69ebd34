"""Folding the daily notes into MEMORY.md."""

import shutil

from tabclaw.paths import TREE
from tests.harness.model_server import fail, say

OLD = "# Home\n- Lives in Oslo\n- Plays the oboe\n"


def test_new_notes_are_merged_once(device, model, memory):
    memory.write("MEMORY.md", OLD)
    memory.add("Moved to Bergen")
    model.script(say("```markdown\n- Lives in Bergen\n- Plays the oboe well\n```"))
    result = device.request("mem_consolidate")
    assert (result["ok"], result["consolidated"], result["more"]) == (True, 1, False)
    asked = model.requests[0]["messages"][1]["content"]
    assert "Lives in Oslo" in asked and "Moved to Bergen" in asked
    assert memory.read("MEMORY.md") == "- Lives in Bergen\n- Plays the oboe well\n"
    assert memory.read("superseded.md") == "- Lives in Oslo\n"
    assert set(memory.search("bergen oslo")) == {
        "Lives in Bergen",
        "Moved to Bergen",
        "Lives in Oslo",
    }

    device.power_cycle()
    assert device.request("mem_consolidate")["consolidated"] == 0
    memory.add("Has a dog")
    model.script(say("- Has a dog"))
    assert device.request("mem_consolidate")["consolidated"] == 1
    assert "Moved" not in model.requests[1]["messages"][1]["content"]


def test_a_failed_or_empty_consolidation_loses_nothing(device, model, memory):
    memory.write("MEMORY.md", OLD)
    memory.add("Moved to Bergen")
    for step, code in [
        (fail("auth"), "model_failed"),
        (say(" "), "bad_reply"),
        (say("# MEMORY.md\n- "), "bad_reply"),
        (say("Sorry, I cannot help with that."), "bad_reply"),
        (say("- Lives in Ber", finish="length"), "bad_reply"),
        (say("- Lives in Bergen\n" * 1000, piece_chars=4000), "bad_reply"),
    ]:
        model.script(step)
        assert device.request("mem_consolidate")["err"] == code
        assert "Moved to Bergen" in model.requests[-1]["messages"][1]["content"]
        assert memory.read("MEMORY.md") == OLD
    assert "superseded.md" not in memory.names("")


def test_an_edit_made_meanwhile_wins(device, model, memory):
    memory.add("Moved to Bergen")
    model.script(say("- Lives in Bergen").held())
    device.link.send({"type": "mem_consolidate"})
    model.wait_until_held()
    assert device.request("mem_consolidate")["err"] == "busy"
    device.tool("memory", action="forget", text="Bergen")
    model.release()
    device.link.expect(lambda message: message.get("err") == "changed", 60)
    assert memory.search("bergen") == []


def test_a_backlog_goes_in_batches(device, model, memory):
    memory.add(*[f"Fact {number} " + "ab " * 1000 for number in range(7)])
    model.always(say("- Facts"))
    results = [device.request("mem_consolidate") for _ in range(2)]
    assert [(each["consolidated"], each["more"]) for each in results] == [(5, True), (2, False)]


async def runs_when_idle():
    """How many runs have begun after each step."""
    import asyncio

    from firmware.features.memory.idle import IDLE_S, PAUSE_S, IdleConsolidation

    class Consolidation:
        new, begun, is_stuck = 9, 0, False

        async def count_new(self):
            return self.new

        async def run(self):
            self.begun += 1
            if self.is_stuck:
                await asyncio.Event().wait()
            return {"consolidated": self.new}

    work, now, counts = Consolidation(), [0], []
    idle = IdleConsolidation(work, lambda: now[0], lambda: True)

    async def after(seconds):
        now[0] += seconds
        await idle.check()
        counts.append(work.begun)

    await after(IDLE_S)  # Too little to gain.
    work.new = 10
    await after(IDLE_S - 1)
    idle.give_way()
    await after(IDLE_S - 1)  # Not idle for long enough.
    await after(1)
    await after(PAUSE_S - 1)  # Once a day.
    work.is_stuck = True
    stuck = asyncio.create_task(after(1))
    while work.begun < 2:
        await asyncio.sleep_ms(0)
    idle.give_way()
    await stuck  # It gave way.
    return counts


def test_an_idle_device_consolidates_rarely_and_gives_way(micropython):
    assert micropython(runs_when_idle) == [0, 0, 0, 1, 1, 2]


def test_a_device_left_alone_writes_its_memory(boot, model, tmp_path):
    shutil.copytree(TREE / "firmware", tmp_path / "firmware")
    with open(tmp_path / "firmware/features/memory/idle.py", "a") as idle:
        idle.write("IDLE_S, CHECK_EVERY_MS = 1, 50\n")
    device = boot(source=tmp_path)
    model.script(say("- Counts to nine"))
    for number in range(10):
        device.tool("memory", action="add", text=f"Counted to {number}")
    device.configure_model(model.url)
    device.wait_for(lambda: "Consolidated 10 entries" in str(device.log))
    assert "Counted to 9" in model.requests[0]["messages"][1]["content"]
    assert device.request("fs_read", path="/flash/memory/MEMORY.md")["text"] == "- Counts to nine\n"
