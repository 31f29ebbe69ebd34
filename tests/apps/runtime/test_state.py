"""An app's state is on flash within a second, and wears it little."""

import struct
from pathlib import Path

import pytest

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


def erases(trace):
    at = count = 0
    while at < len(trace):
        _, size = struct.unpack_from("=II", trace, at)
        at += 8 + size
        count += trace[at - size : at] == b"\xff" * 4096
    return count


@pytest.mark.simulator_only
def test_a_save_each_second_erases_few_blocks(micropython, record_property):
    trace = Path(f"{micropython.flash}.trace")
    trace.write_bytes(b"")
    assert micropython(save_each_second, 1000, False) == 1000
    record_property("erases in 1,000 saves", count := erases(trace.read_bytes()))
    assert 0 < count < 200
    assert micropython(load) == {"n": 999, "map": "0" + "x" * 3000}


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
        name, is_stored, scratch_state = "game", True, None

    state = ClawState(Run)
    for number in range(3):
        state.set("n", number)
    await asyncio.sleep(1)  # Timers fire in order, however slow the machine. Then the power goes.


def test_a_change_outlasts_a_cut_one_second_later(micropython):
    micropython(change_three_times)
    assert micropython(load) == {"n": 2}
