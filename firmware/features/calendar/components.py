"""Makes an Event of a VEVENT, and a zone of a VTIMEZONE. Each raises ValueError if it cannot."""

from typing import TYPE_CHECKING, Callable

from firmware.features.calendar import days, ics
from firmware.features.calendar.event import FOREVER, FROM_1970, FROM_END, FROM_START, Event
from firmware.features.calendar.rule import Rule
from firmware.features.calendar.zones import DATE, FLOATING, UTC
from system.dates import DAY_S

if TYPE_CHECKING:
    from firmware.features.calendar.event import Details, Stamp
    from firmware.features.calendar.ics import Component, Property
    from firmware.features.calendar.zones import Observance, WallClock
    from system.pacing import Pacer

MAX_TITLE_BYTES, MAX_PLACE_BYTES, MAX_NOTES_BYTES = 160, 100, 160
MAX_ALARMS = MAX_RULES = 4
MAX_LENGTH_S = 20 * 366 * DAY_S
_MAX_COUNTED_DAYS = 50_000
_MAX_OBSERVANCES = 64


class EventMaker:
    """`zone_named` gives the number of a TZID."""

    def __init__(self, zone_named: Callable[[bytes], int], pacer: Pacer) -> None:
        self.home: WallClock | None = None  # The zone that the calendar names as its own.
        self._zone_named = zone_named
        self._pacer = pacer

    def stamp(self, given: Property) -> Stamp:
        value = given[1].decode().strip().upper()
        wall = days.wall(value)
        if "T" not in value or ics.parameter(given[0], b"VALUE").upper() == b"DATE":
            return wall - wall % DAY_S, DATE
        if value.endswith("Z"):
            return wall, UTC
        name = ics.parameter(given[0], b"TZID")
        return wall, self._zone_named(name) if name else FLOATING

    async def make(self, source: Component) -> Event:
        if not (source.is_whole and source.all(b"DTSTART")):
            raise ValueError
        start, zone = self.stamp(source.all(b"DTSTART")[0])
        # Some programs copy a series' rule to each of its exceptions.
        rules = [] if source.all(b"RECURRENCE-ID") else source.all(b"RRULE")[:MAX_RULES]
        if rules and zone == UTC and self.home:  # So that it keeps its hour through the year.
            start, zone = self.home.wall(start), FLOATING
        details: Details = {}
        event = Event(source.words(b"SUMMARY", MAX_TITLE_BYTES), start, zone, 0, details)
        if place := source.words(b"LOCATION", MAX_PLACE_BYTES):
            details["place"] = place
        if notes := source.words(b"DESCRIPTION", MAX_NOTES_BYTES):
            details["notes"] = notes
        if alarms := [alarm for part in source.parts if (alarm := _alarm(part))]:
            details["alarms"] = alarms[:MAX_ALARMS]
        self._measure(event, source)
        for _, text in rules:
            if text:
                await self._add_rule(event, text.decode())
        for name, role in ((b"RDATE", "added"), (b"EXDATE", "skipped")):
            for parameters, values in source.all(name):
                for value in filter(None, values.split(b",")):
                    self._add_date(event, role, parameters, value)
                    await self._pacer.rest()
        return event

    def _measure(self, event: Event, source: Component) -> None:
        length = 0
        if source.value(b"DTEND"):
            end, zone = self.stamp(source.all(b"DTEND")[0])
            length = end - event.start
            if zone != event.zone and event.zone != DATE:
                loosely(event, "end", (end, zone))
        elif duration := source.value(b"DURATION"):
            length = ics.duration_s(duration.decode().upper())
        if event.zone == DATE:
            length = max(DAY_S, length + -length % DAY_S)
        event.length = min(max(0, length), MAX_LENGTH_S)

    async def _add_rule(self, event: Event, text: str) -> None:
        rule, latest = Rule(text, event.start), FOREVER
        if rule.until:
            latest = min(FOREVER, days.wall(rule.until))
            if "T" not in rule.until:
                latest += DAY_S - 1
            elif rule.until.endswith("Z") and event.zone != DATE:
                loosely(event, "until", (latest, UTC), len(event.details.get("rules", ())))
        if left := rule.count:  # Counted once, here, so that no search has to.
            first = event.start // DAY_S
            for starts in rule.between(first, min(latest // DAY_S, first + _MAX_COUNTED_DAYS)):
                if len(starts) >= left:
                    latest = min(latest, starts[left - 1])
                    break
                left -= len(starts)
                await self._pacer.rest()
        event.details.setdefault("rules", []).append((text, latest))

    def _add_date(self, event: Event, role: str, parameters: bytes, value: bytes) -> None:
        value, _, end = value.upper().partition(b"/")
        stamp, length = self.stamp((parameters, value)), event.length
        if b"P" in end:
            length = ics.duration_s(end.decode())
        elif end:
            length = days.wall(end.decode()) - stamp[0]
        loosely(event, role, stamp, min(max(0, length), MAX_LENGTH_S))


def loosely(event: Event, role: str, stamp: Stamp, number: int = 0) -> None:
    """Notes a time whose zone the feed may not have defined yet."""
    event.details.setdefault("loose", []).append((role, stamp[0], stamp[1], number))


def observances(zone: Component) -> list[Observance]:
    found = []
    for part in zone.parts[-_MAX_OBSERVANCES:]:
        listed = [each for _, values in part.all(b"RDATE") for each in values.split(b",")]
        starts = [days.wall(each.decode()) for each in [part.value(b"DTSTART")] + listed[-32:]]
        if text := part.value(b"RRULE").decode():
            days.wall(Rule(text, starts[0]).until or "19700101")
            if "YEARLY" not in text.upper():
                raise ValueError
        before, after = _offset_s(part.value(b"TZOFFSETFROM")), _offset_s(part.value(b"TZOFFSETTO"))
        found.append((before, after, starts, text))
    return found


def _offset_s(value: bytes) -> int:
    seconds = days.wall("19700101T" + value.lstrip(b"+-").decode())
    return -seconds if value.startswith(b"-") else seconds


def _alarm(part: Component) -> tuple[int, int] | None:
    """None for one that sends mail, or cannot be read: its event counts all the same."""
    if part.kind != b"VALARM" or part.value(b"ACTION").upper() in (b"EMAIL", b"NONE"):
        return None
    try:
        parameters, value = part.all(b"TRIGGER")[0]
        trigger = value.decode().upper()
        if "P" not in trigger:
            return days.wall(trigger), FROM_1970
        is_from_end = ics.parameter(parameters, b"RELATED").upper() == b"END"
        return ics.duration_s(trigger), FROM_END if is_from_end else FROM_START
    except (ValueError, IndexError):
        return None
