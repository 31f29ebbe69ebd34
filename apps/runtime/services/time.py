"""What an app VM's `time` module rests on."""

import asyncio
from typing import TYPE_CHECKING

from apps.runtime import checks
from system import dates

if TYPE_CHECKING:
    from apps.runtime.run import Run
    from system.clock import Clock

MAX_SLEEP_MS = 24 * 3600 * 1000
_YEAR_2000, _YEAR_2100 = 946_684_800, 4_102_444_800
_DAY_S = 24 * 3600
_FIELDS = (
    ("year", 2000, 2099),
    ("month", 1, 12),
    ("day", 1, 31),
    ("hour", 0, 23),
    ("minute", 0, 59),
    ("second", 0, 59),
)


class ClawTime:
    """The device's clock and time zone."""

    CALLS = ("now", "localtime", "gmtime", "mktime", "sleep_ms")

    def __init__(self, run: Run, clock: Clock) -> None:
        self._clock = clock

    def now(self) -> int:
        return self._clock.now()

    def localtime(self, seconds: object = None) -> tuple[int, ...]:
        return _with_day_of_year(self._clock.local(self._moment(seconds)))

    def gmtime(self, seconds: object = None) -> tuple[int, ...]:
        return _with_day_of_year(dates.fields(self._moment(seconds)))

    def mktime(self, fields: object) -> int:
        given = checks.sequence(fields, "the time", len(_FIELDS) + 3) + [None] * len(_FIELDS)
        local = dates.seconds(
            *[checks.integer(each, *limits) for each, limits in zip(given, _FIELDS)]
        )
        zone = self._clock.zone
        return local - zone.offset_s(local - zone.offset_s(local))

    async def sleep_ms(self, ms: object) -> None:
        await asyncio.sleep_ms(checks.integer(ms, "ms", 0, MAX_SLEEP_MS))

    def _moment(self, seconds: object) -> int:
        if seconds is None:
            return self.now()
        return checks.integer(seconds, "seconds", _YEAR_2000, _YEAR_2100)


def _with_day_of_year(fields: tuple[int, ...]) -> tuple[int, ...]:
    year, month, day = fields[:3]
    return fields + ((dates.seconds(year, month, day) - dates.seconds(year, 1, 1)) // _DAY_S + 1,)
