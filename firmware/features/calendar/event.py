"""An event as the device keeps it, on one line, and the times at which it takes place.

A line has the first and the last day that the event may touch, in five digits each, and then JSON.
So a search reads no more than the start of most lines.
"""

import json
from typing import TYPE_CHECKING, Iterator, TypedDict

from firmware.features.calendar import days
from firmware.features.calendar.rule import Rule
from firmware.features.calendar.zones import DATE
from system import jsontext
from system.dates import DAY_S

if TYPE_CHECKING:
    from firmware.features.calendar.zones import Zones

    Stamp = tuple[int, int]  # A wall time, and its zone.

    class Details(TypedDict, total=False):
        """Times are wall times in the event's zone."""

        place: str
        notes: str
        alarms: list[tuple[int, int]]  # Seconds, and what they count from.
        rules: list[tuple[str, int]]  # Each with its latest start.
        added: list[tuple[int, int]]  # Starts and lengths.
        skipped: list[int]
        skipped_days: list[int]
        part: tuple[int, int, int]  # Only the starts from one time until another, moved by so much.
        loose: list[tuple[str, int, int, int]]  # Times in other zones, until the feed has ended.


FROM_START, FROM_END, FROM_1970 = 0, 1, 2
MAX_LEAD_S = 31 * DAY_S  # Of an alarm.
FOREVER = (days.LAST + 1) * DAY_S
_ZONE_DAYS = 2  # Two zones' dates differ by no more.


class Event:
    def __init__(self, title: str, start: int, zone: int, length: int, details: Details) -> None:
        self.title = title
        self.start = start
        self.zone = zone
        self.length = length
        self.details = details

    @classmethod
    def from_line(cls, line: bytes) -> "Event":
        return cls(*json.loads(line[12:]))

    def line(self) -> bytes:
        details = self.details
        starts, ends = [self.start], [self.start + self.length]
        ends += [latest + self.length for _, latest in details.get("rules", ())]
        for start, length in details.get("added", ()):
            starts.append(start)
            ends.append(start + length)
        for _, wall, _, length in details.get("loose", ()):
            starts.append(wall)
            ends.append(wall + length)
        shift = details["part"][2] if "part" in details else 0
        first = (min(starts) + shift - self.lead_s) // DAY_S - _ZONE_DAYS
        last = (max(ends) + shift) // DAY_S + _ZONE_DAYS
        record = jsontext.dumps([self.title, self.start, self.zone, self.length, details])
        return day_mark(first) + b" " + day_mark(last) + b" " + record.encode()

    @property
    def lead_s(self) -> int:
        """How long before its start an alarm may ring."""
        alarms = self.details.get("alarms")
        if not alarms:
            return 0
        leads = [self.start - at if since == FROM_1970 else -at for at, since in alarms]
        return min(MAX_LEAD_S, max([0] + leads))

    def occurrences(self, zones: Zones, begin: int, end: int) -> Iterator["Occurrence | None"]:
        """Those that touch the time between two moments. None is a chance to rest."""
        details, clock = self.details, zones[self.zone]
        earliest, until, shift = details.get("part", (-FOREVER * 99, FOREVER, 0))
        low, high = clock.wall(begin) - shift - 3600, clock.wall(end) - shift + 3600
        skipped, skipped_days = details.get("skipped", ()), details.get("skipped_days", ())
        for found in self._starts(low, high):
            yield None
            for wall, length in found:
                if wall > high or wall + length < low or not earliest <= wall < until:
                    continue
                if wall not in skipped and wall // DAY_S not in skipped_days:
                    start = clock.moment(wall + shift)
                    stop = max(start, clock.moment(wall + shift + length))
                    if start < end and (stop > begin or start == begin):
                        yield Occurrence(self, start, stop)

    def _starts(self, low: int, high: int) -> Iterator[list[tuple[int, int]]]:
        rules = self.details.get("rules", [])
        listed = dict(self.details.get("added", ()))
        if not rules or self.start <= max([latest for _, latest in rules]):
            listed.setdefault(self.start, self.length)
        yield list(listed.items())
        for text, latest in rules:
            first, last = (low - self.length) // DAY_S, min(high, latest) // DAY_S
            for starts in Rule(text, self.start).between(first, last):
                fresh = [each for each in starts if each <= latest and each not in listed]
                if len(rules) > 1:  # They may agree.
                    listed.update(dict.fromkeys(fresh, 0))
                yield [(each, self.length) for each in fresh]


class Occurrence:
    """One time that an event takes place. `start` and `end` are moments."""

    def __init__(self, event: Event, start: int, end: int) -> None:
        self.title = event.title or "(No title)"
        self.start = start
        self.end = end
        self.is_all_day = event.zone == DATE
        self.place = event.details.get("place", "")
        self.notes = event.details.get("notes", "")
        self.alarms = [at + (start, end, 0)[since] for at, since in event.details.get("alarms", ())]
        self.calendar = ""

    def __lt__(self, other: "Occurrence") -> bool:
        """The later one is the lesser, so that a heap gives it up first."""
        if self.start != other.start:
            return self.start > other.start
        return (other.is_all_day, self.title) > (self.is_all_day, other.title)


def day_mark(day: int) -> bytes:
    return f"{min(max(day, 0), 99999):05}".encode()


def touches(line: bytes, first: bytes, last: bytes) -> bool:
    """Whether its event may touch the days between two marks."""
    return line[6:11] >= first and line[:5] <= last
