"""Times and counts, as the screen words them."""

from typing import TYPE_CHECKING

from system.clock import WEEKDAYS

if TYPE_CHECKING:
    from system.clock import Clock

MONTHS = "January February March April May June July August September October November December"


def time_of_day(clock: "Clock", moment: int | None = None) -> str:
    return "{:02}:{:02}".format(*clock.local(moment)[3:5]) if clock.is_set else "--:--"


def today(clock: "Clock") -> str:
    if not clock.is_set:
        return "The clock is set once Wi-Fi is connected"
    _, month, day, _, _, _, weekday = clock.local()
    return f"{WEEKDAYS[weekday]}, {day} {MONTHS.split()[month - 1]}"


def when(clock: "Clock", moment: int) -> str:
    year, month, day = clock.local(moment)[:3]
    if year <= 2000 or not clock.is_set:  # It was recorded before the clock was set.
        return ""
    if (year, month, day) == clock.local()[:3]:
        return "Today, " + time_of_day(clock, moment)
    return f"{day} {MONTHS.split()[month - 1]} {year}"


def minutes(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


def duration(elapsed_ms: int) -> str:
    seconds = max(1, (elapsed_ms + 500) // 1000)
    return f"{seconds} s" if seconds < 60 else f"{seconds // 60} min {seconds % 60} s"


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" + ("" if number == 1 else "s")


def length(seconds: int) -> str:
    """As a player shows it."""
    if seconds < 3600:
        return minutes(seconds)
    return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def size(total_bytes: int) -> str:
    for unit, shift in (("GB", 30), ("MB", 20), ("KB", 10)):
        tenths = (total_bytes * 10 + (1 << shift - 1)) >> shift
        if total_bytes >> shift:
            fraction = f".{tenths % 10}" if tenths < 1000 else ""
            return f"{tenths // 10}{fraction} {unit}"
    return count(total_bytes, "byte")
