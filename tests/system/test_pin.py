"""The PIN's record, and its waits. Each call of `micropython` is a restart."""

import hashlib
from pathlib import Path

PIN = "739182"
SAMPLE = Path(__file__).parents[1] / "formats" / "pin-1.hex"


def store(digits):
    from system import nvs, pin

    pin.store(digits)
    return nvs.read("pin").hex()


def tries(steps):
    """A number lets so many seconds pass. Gives each try's outcome, and the wait after it."""
    import time

    from system import pin
    from system.errors import Failure

    class Ticks:
        now = time.ticks_ms()
        ticks_diff = time.ticks_diff

        def ticks_ms():
            return Ticks.now

    pin.time, outcomes = Ticks, []
    for step in steps:
        if isinstance(step, int):
            Ticks.now = time.ticks_add(Ticks.now, 1000 * step)
            continue
        try:
            pin.check(step)
            outcomes.append(["ok", pin.wait_s()])
        except Failure as failure:
            outcomes.append([failure.code, pin.wait_s()])
    return outcomes


def test_only_a_salted_hash_is_stored_and_not_among_the_files(micropython):
    first, second = (bytes.fromhex(micropython(store, PIN)) for _ in range(2))
    assert first != second
    assert second[17:] == hashlib.sha256(second[1:17] + PIN.encode()).digest()
    assert PIN.encode() not in micropython.flash.with_name("nvs.img").read_bytes()
    assert second[17:] not in micropython.flash.read_bytes()


def test_the_first_format_still_opens(micropython):
    def plant(record):
        from system import nvs

        nvs.write("pin", bytes.fromhex(record))

    micropython(plant, SAMPLE.read_text().strip())
    assert micropython(tries, ["0000", PIN]) == [["wrong_pin", 0], ["ok", 0]]


def test_waits_double_up_to_an_hour_and_a_restart_begins_one_anew(micropython):
    micropython(store, PIN)
    assert micropython(tries, ["12", "abcd", "1" * 13]) == [["bad_request", 0]] * 3
    assert micropython(tries, ["0000"] * 4) == [["wrong_pin", 0]] * 4
    assert micropython(tries, ["0000", 29, PIN]) == [["wrong_pin", 30], ["pin_wait", 1]]
    assert micropython(tries, [PIN, 31, "0000"]) == [["pin_wait", 30], ["wrong_pin", 60]]
    waits = [wait for _, wait in micropython(tries, [3601, "0000"] * 7)]
    assert waits == [120, 240, 480, 960, 1920, 3600, 3600]
    assert micropython(tries, [3601, PIN, "0000"]) == [["ok", 0], ["wrong_pin", 0]]


def test_a_try_is_counted_before_it_is_compared(micropython):
    def cut_while_comparing():
        from system import pin

        pin._record = None
        try:
            pin.check("0000")
        except TypeError:
            return True

    micropython(store, PIN)
    micropython(tries, ["0000"] * 4)
    assert micropython(cut_while_comparing)
    assert micropython(tries, [PIN]) == [["pin_wait", 30]]
