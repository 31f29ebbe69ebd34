"""An app's state is on flash within a second, and wears it little."""

from pathlib import Path

import pytest

from tests.torture.power import FILES, image_after, writes_in

SAMPLES = Path(__file__).parents[2] / "formats" / "app-1"


def save_each_second(count, big_changes, size=3000):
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
        large = b'"%d' % (number if big_changes else 0) + b"x" * size + b'"'
        if steps := file.save({"n": b"%d" % number, "map": large}):
            list(steps)
            saved += 1
    return saved


def load():
    import json

    from apps.runtime.state_file import StateFile

    return {key: json.loads(value) for key, value in StateFile("game").load().items()}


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
    assert micropython(save_each_second, 200, True, 60_000) == (600 + 199 // 5) // 15


@pytest.mark.simulator_only
def test_a_small_change_beside_64_kb_rewrites_none_of_it(micropython):
    trace = Path(f"{micropython.flash}.trace")
    trace.write_bytes(b"")
    assert micropython(save_each_second, 100, False, 65_000) == 100
    assert sum(write.data == b"\xff" * 4096 for write in writes_in(trace)) < 16 + 30
    assert micropython(load) == {"n": 99, "map": "0" + "x" * 65_000}


def test_64_kb_outlasts_a_kill_in_the_middle_of_its_save(apps, device):
    apps.output("""
        claw.state.set("rows", [[n, "é" * 20] for n in range(1300)])
        claw.state.set("last", 1)
        for key, value in (("more", "x" * 2000), ("last", "x" * 2000)):
            try:
                claw.state.set(key, value)
            except ValueError:
                continue
            raise AssertionError(key)
    """)
    device.power_cycle()
    source = "print(claw.state.keys(), claw.state.get('rows')[-1][0], claw.state.get('last'))"
    assert apps.output(source) == ["['last', 'rows'] 1299 1"]


def test_recent_changes_count_only_for_the_file_that_they_were_made_to(micropython):
    def write(whole, recent):
        from apps.runtime import records
        from system import files

        files.make_folders(records.FOLDER)
        files.write_atomic(records.state_file("game").path, whole.encode())
        files.write_atomic(records.recent_state_file("game").path, recent.encode())

    recent = (SAMPLES / "sample.recent.state.json").read_text()
    whole = '{"version":1,"stamp":"0a1b2c3d","values":{"best":1,"game":2,"name":"Ada"}}'
    micropython(write, whole, recent)
    assert micropython(load) == {"best": 4096, "name": "Ada"}
    micropython(write, whole.replace("0a", "ff"), recent)
    assert micropython(load)["best"] == 1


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
