"""Rings before events, and keeps the list of the next ones.

A reminder becomes a job only as it rings, so a full calendar takes none of the scheduler's room.
"""

import asyncio
import binascii
from typing import TYPE_CHECKING

from firmware.features.calendar import wording
from firmware.features.calendar.declared import (
    CALENDARS_CHANGED,
    REMINDER_MIN,
    RUNG,
    UPCOMING_CHANGED,
)
from system import keys, log, waiting
from system.dates import DAY_S
from system.events import CLOCK_SET, SETTINGS_CHANGED

if TYPE_CHECKING:
    from firmware.features.calendar.calendars import Calendar, Calendars
    from firmware.features.calendar.event import Occurrence
    from firmware.features.schedule.ringer import Ringer
    from system.events import Events, SettingsChanged
    from system.settings import Settings

LATE_S = 10 * 60  # After a time off, one still rings until so long after the event's start.
MAX_AT_ONCE = 8
MAX_REMEMBERED = 256
UPCOMING_DAYS, MAX_UPCOMING = 7, 16
_LOOK_AHEAD_S = 6 * 3600


class Reminders:
    def __init__(
        self, calendars: Calendars, ringer: Ringer, settings: Settings, events: Events
    ) -> None:
        self._calendars = calendars
        self._ringer = ringer
        self._settings = settings
        self._events = events
        # By occurrence: its latest alarm that has rung, and until when that matters.
        self._rung: dict[str, tuple[int, int]] = RUNG.load().get("rung", {})
        self._wake = asyncio.Event()
        events.after((CALENDARS_CHANGED, CLOCK_SET), self._wake.set)
        events.on(SETTINGS_CHANGED, self._follow)

    async def run(self) -> None:
        calendars, clock = self._calendars, self._calendars.clock
        while True:
            self._wake.clear()
            until = await self.step() if clock.is_set else 0
            is_idle = not (until and calendars.all)
            await waiting.wait(self._wake, None if is_idle else max(0, until - clock.now()) * 1000)

    async def step(self) -> int:
        """Rings what is due. Gives the moment at which to look again."""
        calendars, now = self._calendars, self._calendars.clock.now()
        until = now + _LOOK_AHEAD_S
        for calendar in calendars.all:
            if calendar.record["rings"]:
                until = await self._ring_for(calendar, now, until)
        upcoming = await calendars.between(now, now + UPCOMING_DAYS * DAY_S, MAX_UPCOMING)
        calendars.upcoming = upcoming
        self._events.emit(UPCOMING_CHANGED, {})
        if len(upcoming) == MAX_UPCOMING:  # It runs short as they pass.
            until = min(until, max(now + LATE_S, upcoming[MAX_UPCOMING // 2].end))
        return until

    def _follow(self, changed: SettingsChanged) -> None:
        if keys.TIMEZONE.key in changed["keys"] or REMINDER_MIN.key in changed["keys"]:
            self._wake.set()

    async def _ring_for(self, calendar: Calendar, now: int, until: int) -> int:
        """Gives the time of its next alarm, if that is before `until`."""
        default_s, since = 60 * self._settings[REMINDER_MIN], calendar.record["since"]
        due: dict[str, tuple[int, Occurrence]] = {}

        def take(occurrence: Occurrence) -> None:
            nonlocal until
            alarms = occurrence.alarms
            if default_s and not alarms and not occurrence.is_all_day:
                alarms = [occurrence.start - default_s]
            until = min([until] + [at for at in alarms if at > now])
            at = max([0] + [at for at in alarms if since <= at <= now])
            if at and now < max(at, occurrence.start) + LATE_S and len(due) < MAX_REMEMBERED:
                key = f"{occurrence.start} {binascii.crc32(occurrence.title.encode()):x}"
                if at > self._rung.get(key, (0, 0))[0]:
                    due[key] = at, occurrence

        await self._calendars.visit(calendar, now - DAY_S, until + default_s, take, True)
        if due and calendar in self._calendars.all:
            for _, occurrence in sorted(due.values(), key=lambda each: each[1])[-MAX_AT_ONCE:]:
                self._ringer.remind("Calendar", wording.reminder(self._calendars, occurrence))
            self._remember(due, now)
        return until

    def _remember(self, due: dict[str, tuple[int, Occurrence]], now: int) -> None:
        kept = [(each[1], key) for key, each in self._rung.items() if each[1] > now]
        self._rung = {key: self._rung[key] for _, key in sorted(kept)[-MAX_REMEMBERED:]}
        for key, (at, occurrence) in due.items():
            self._rung[key] = at, max(at, occurrence.start) + DAY_S
        try:
            RUNG.save({"rung": self._rung})
        except OSError as error:
            log.warning(f"a reminder may ring again after a restart: {error}")
