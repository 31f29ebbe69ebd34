"""Reads the calendars again from time to time, and tells the owner once of one that fails."""

from typing import TYPE_CHECKING, Callable

from firmware.features.calendar.declared import CALENDARS_CHANGED
from system import log
from system.events import CARD, CLOCK_SET, WIFI

if TYPE_CHECKING:
    from firmware.features.calendar.calendars import Calendar, Calendars
    from system.events import Events

EVERY_S = 30 * 60  # And as long again for each megabyte of the feed.
RETRY_S = 5 * 60
TELL_AT_FAILURE = 3


class Refresher:
    """`tell` gets the words, and a key for them."""

    def __init__(
        self, calendars: Calendars, events: Events, tell: Callable[[str, object], object]
    ) -> None:
        self._calendars = calendars
        self._events = events
        self._tell = tell

    async def run(self) -> None:
        while True:
            wait_s = await self.step()
            if wait_s != 0:
                kinds = (CALENDARS_CHANGED, WIFI, CARD, CLOCK_SET)
                await self._events.pause(kinds, wait_s and wait_s * 1000)

    async def step(self) -> int | None:
        """Refreshes one that is due. Gives the seconds until the next, if any is waited for."""
        calendars, waits = self._calendars, []
        for each in calendars.all if calendars.clock.is_set else ():
            self._report(each)
            if wait_s := self._wait_s(each):
                waits.append(wait_s)
            elif self._is_worth_trying(each):
                await calendars.refresh(each)
                return 0
            else:
                waits.append(EVERY_S)
        return min(waits) if waits else None

    def _is_worth_trying(self, calendar: Calendar) -> bool:
        access = calendar.record.get("access")
        try:
            return not access or self._calendars.sources.is_within_reach(access)
        except OSError:  # The card has just been pulled.
            return False

    def _wait_s(self, calendar: Calendar) -> int:
        if calendar.tried_s is None:
            return 0
        is_in_doubt = 0 < calendar.failures < TELL_AT_FAILURE
        every_s = RETRY_S if is_in_doubt else EVERY_S * (1 + (calendar.feed_bytes >> 20))
        return max(0, calendar.tried_s + every_s - self._calendars.clock.uptime_s())

    def _report(self, calendar: Calendar) -> None:
        record = calendar.record
        if calendar.failures >= TELL_AT_FAILURE and not record.get("is_told"):
            words = f"The calendar “{calendar.name}” is not being updated. {record['problem']}"
            self._tell(words, calendar)
            record["is_told"] = True
            try:
                self._calendars.change(calendar, {})
            except OSError as error:
                log.warning(f"the calendars were not saved: {error}")
