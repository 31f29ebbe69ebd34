"""A chart's arithmetic: where its ticks stand, and which of many points are worth drawing."""

import math
from typing import Any

from system import dates

MAX_TICKS = 5
STRETCHES = 120  # Of a long line, the lowest and the highest point of each stretch are drawn.

_HOUR_S = 3600
_TIME_STEPS_S = [1, 5, 15, 30, 60, 120, 300, 600, 900, 1800] + [
    hours * _HOUR_S for hours in (1, 2, 3, 6, 12, 24, 48, 168, 336, 720, 2184, 8760)
]
_MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec"


def value_ticks(low: float, high: float, is_low_set: bool, is_high_set: bool) -> list[float]:
    """Round and evenly spaced, from `low` or below to `high` or above. A set end stays put."""
    if high - low <= abs(low) * 1e-5 + 1e-20:  # Floats have seven digits.
        margin = abs(low) / 10 + (abs(low) < 1e-10)
        stays_low = is_low_set or (not low and not is_high_set)
        low, high = (
            (low, low + margin) if stays_low else (high - margin, high + margin * (not is_high_set))
        )
    power = 10.0 ** math.floor(math.log10((high - low) / MAX_TICKS))
    for step in (power, 2 * power, 5 * power, 10 * power, 20 * power):
        first, last = math.floor(low / step + 1e-3), math.ceil(high / step - 1e-3)
        if last - first <= MAX_TICKS:
            break
    low, high = low if is_low_set else first * step, high if is_high_set else last * step
    span = high - low
    tries = [(round(span / step), step)] + [
        (n, unit) for unit in (power, power / 10) for n in (4, 5, 3)
    ]
    count = next((n for n, unit in tries if n and _is_whole(span / n / unit)), 2)
    return [low + (high - low) * index / count for index in range(count + 1)]


def value_words(ticks: list[float]) -> list[str]:
    """All with the same decimals, and no more than tell them apart."""
    step, most = ticks[1] - ticks[0], max(abs(ticks[0]), abs(ticks[-1]))
    if not 1e-4 < most < 1e9:
        return [f"{tick:.3g}" for tick in ticks]
    unit, mark = (1e6, "M") if step >= 1e6 else (1e3, "k") if step >= 5e3 else (1, "")
    step, decimals = step / unit, 0
    while decimals < 6 and (step < 0.9 or (step < 10 and abs(step - round(step)) > 0.05)):
        step, decimals = step * 10, decimals + 1
    return [
        "0" if abs(tick) < most * 1e-6 else f"%.{decimals}f{mark}" % (tick / unit) for tick in ticks
    ]


def time_ticks(first: int, last: int, offset_s: int, count: int) -> list[tuple[int, str]]:
    """At most `count` round local times, and their words. A midnight gives its date."""
    step = next((each for each in _TIME_STEPS_S if (last - first) // each < count), last - first)
    moment, ticks = first + -(first + offset_s) % step, []
    while moment <= last:
        year, month, day, hour, minute, second = dates.fields(moment + offset_s)[:6]
        name = _MONTHS[3 * month - 3 : 3 * month]
        words = f"{hour:02}:{minute:02}" + (f":{second:02}" if step < 60 else "")
        if step >= 60 and words == "00:00":
            words = f"{name} {year}" if step > 1000 * _HOUR_S else f"{day} {name}"
        ticks.append((moment, words))
        moment += step
    return ticks


def worth_drawing(values: list[float | None]) -> list[int]:
    """Their indexes. No peak is lost, and a stretch with no values stays a gap."""
    if len(values) <= 2 * STRETCHES:
        return list(range(len(values)))
    kept = []
    for stretch in range(STRETCHES):
        start = stretch * len(values) // STRETCHES
        part = values[start : (stretch + 1) * len(values) // STRETCHES]
        known = present(part)
        ends = (part.index(min(known)), part.index(max(known))) if known else (0, 0)
        kept += [start + min(ends), start + max(ends)]
    return [0] + kept + [len(values) - 1]


def present(values: list[float | None]) -> list[float]:
    known: Any = values
    return [each for each in values if each is not None] if None in values else known


def _is_whole(number: float) -> bool:
    return abs(number - round(number)) < 0.01
