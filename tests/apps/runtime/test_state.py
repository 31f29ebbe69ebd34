"""An app's state is on flash within a second, and wears it little."""

from pathlib import Path

import pytest

from tests.torture.power import FILES, image_after, writes_in

SAMPLES = Path(__file__).parents[2] / "formats" / "app-1"


def save_each_second(count, big_changes):
    import time

    from apps.runtime import state_file

    class Time:
        ms, ticks_diff = 0, time.ticks_diff

        def ticks_ms():
            return Time.ms

    state_file.time, saved = Time, 0
    file = state_file.StateFile("game")
    for number in range(count):
        Time.ms += 1000
        saved += file.save({"n": number, "map": str(number if big_changes else 0) + "x" * 3000})
    return saved


def load():
    from apps.runtime.state_file import StateFile

    return StateFile("game").load()


@pytest.mark.simulator_only
def test_a_save_each_second_erases_few_blocks(micropython, record_property):
    trace = Path(f"{micropython.flash}.trace")
    trace.write_bytes(b"")
    assert micropython(save_each_second, 1000, False) == 1000
    count = sum(write.data == b"\xff" * 4096 for write in writes_in(trace))
    record_property("erases in 1,000 saves", count)
    assert 0 < count < 200
    assert micropython(load) == {"n": 999, "map": "0" + "x" * 3000}


@pytest.mark.simulator_only
def test_a_cut_at_any_write_leaves_a_whole_state_and_never_an_older_one(micropython):
    micropython(save_each_second, 1, False)
    start, trace = {FILES: micropython.flash.read_bytes()}, Path(f"{micropython.flash}.trace")
    trace.write_bytes(b"")
    micropython(save_each_second, 5, False)
    writes, found = writes_in(trace), []
    for done in range(len(writes)):
        for cut in ((done, True), (done + 1, False)):
            micropython.flash.write_bytes(image_after(start, writes, *cut)[FILES])
            state = micropython(load)
            assert len(state["map"]) == 3001
            found.append(state["n"])
    assert found == sorted(found) and set(found) == set(range(5))


@pytest.mark.simulator_only
def test_endless_large_changes_are_slowed_down(micropython):
    assert micropython(save_each_second, 1000, True) == 600 + 999 // 5


def test_recent_changes_count_only_for_the_file_that_they_were_made_to(micropython):
    def read(whole, recent):
        from apps.runtime import records
        from apps.runtime.state_file import StateFile
        from system import files

        files.make_folders(records.FOLDER)
        files.write_atomic(records.state_file("game").path, whole.encode())
        files.write_atomic(records.recent_state_file("game").path, recent.encode())
        return StateFile("game").load()

    recent = (SAMPLES / "sample.recent.state.json").read_text()
    whole = '{"version":1,"stamp":"0a1b2c3d","values":{"best":1,"game":2,"name":"Ada"}}'
    assert micropython(read, whole, recent) == {"best": 4096, "name": "Ada"}
    assert micropython(read, whole.replace("0a", "ff"), recent)["best"] == 1


async def change_three_times():
    import asyncio

    from apps.runtime.services.state import ClawState

    class Run:
        state_name, scratch_state = "game", None

    state = ClawState(Run)
    for number in range(3):
        state.set("n", number)
    await asyncio.sleep(1)  # Timers fire in order, however slow the machine. Then the power goes.


def test_a_change_outlasts_a_cut_one_second_later(micropython):
    micropython(change_three_times)
    assert micropython(load) == {"n": 2}
