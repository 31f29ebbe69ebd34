"""Boils a feed of any size down to the lines that the device keeps, within a fixed room."""

import hashlib
from typing import TYPE_CHECKING, TypedDict

from firmware.features.calendar import components, days, ics, zones
from firmware.features.calendar.components import EventMaker, loosely
from firmware.features.calendar.event import FOREVER, Event, day_mark, touches
from firmware.features.calendar.zones import DATE, WallClock, Zones
from system import text
from system.dates import DAY_S
from system.errors import Failure
from system.pacing import Pacer
from system.zones import Zone

if TYPE_CHECKING:
    from firmware.features.calendar.event import Stamp
    from firmware.features.calendar.ics import Component
    from firmware.features.calendar.zones import Definition

    class Head(TypedDict):
        """What holds for all of a calendar's events."""

        zones: list[Definition]
        days: tuple[int, int]  # The first and the last of which every event is kept.
        events: int
        unread: int  # Events that were left out, as they could not be understood.
        unknown_zones: int  # Their times are taken as the owner's.


MAX_BYTES = 384 * 1024
MAX_ZONES = 64
_MAX_ZONE_BYTES = 32 * 1024
# The days before and after today that are kept. Each time that the room runs out, the next holds.
_REACHES = ((99999, 99999), (1100, 99999), (366, 1100), (92, 732), (31, 366), (7, 92), (1, 31))
_ID_BYTES = 8
_HOME = b"X-WR-TIMEZONE"
_CANCELLED = " "  # In place of a title, which is never that.


class Digest:
    """Give it each piece of a feed, and an empty one at the end. Then `finish` it."""

    def __init__(self, local: WallClock, today: int) -> None:
        self._local = local
        self._today = today
        self._pacer = Pacer()
        self._reader = ics.Reader()
        self._maker = EventMaker(self._zone_named, self._pacer)
        self._home = ""
        self._numbers: dict[bytes, int] = {}
        self._defined: dict[bytes, Definition] = {}
        self._zone_bytes = 0
        # By UID and RECURRENCE-ID: the SEQUENCE, and the line.
        self._kept: dict[bytes, tuple[int, bytes]] = {}
        self._size = self._unread = 0
        self._narrow_to(0)

    async def feed(self, piece: bytes) -> None:
        for component in self._reader.feed(piece):
            try:
                if component.kind == b"VEVENT":
                    await self._add(component)
                elif component.kind == b"VTIMEZONE":
                    self._define(component)
            except ValueError:
                self._unread += component.kind == b"VEVENT"
            while self._size > MAX_BYTES:
                await self._make_room()
            await self._pacer.rest()
        await self._pacer.rest()

    async def finish(self) -> tuple[Head, list[bytes]]:
        definitions: list[Definition] = ["", self._home, "UTC"]
        definitions += [""] * len(self._numbers)
        for name, number in self._numbers.items():
            known = zones.iana_name(text.decode(name))
            definitions[number] = known or self._defined.get(name, "")
            await self._pacer.rest()
        clocks = Zones(definitions, self._local)
        exceptions: dict[bytes, list[bytes]] = {}
        for key, (_, line) in self._kept.items():
            if key[_ID_BYTES:].startswith(b"@"):
                exceptions.setdefault(key[:_ID_BYTES], []).append(line)
            await self._pacer.rest()
        lines = []
        while self._kept:
            key, (_, line) = self._kept.popitem()
            own = exceptions.get(key, [])
            if own or b'"loose":' in line or line[12:].startswith(b'[" ",'):
                lines += await self._settled(Event.from_line(line), own, clocks)
            else:
                lines.append(line)
            await self._pacer.rest()
        head: Head = {
            "zones": definitions,
            "days": self._days,
            "events": len(lines),
            "unread": self._unread,
            "unknown_zones": len([each for each in definitions[3:] if not each]),
        }
        return head, lines

    async def _add(self, source: Component) -> None:
        if not self._home and (named := self._reader.calendar.properties.pop(_HOME, [])):
            self._home = zones.iana_name(text.decode(named[0][1][:100]))
            self._maker.home = WallClock(Zone(self._home).offset_s) if self._home else None
        replaced = source.all(b"RECURRENCE-ID")
        if replaced and not source.all(b"DTSTART"):
            source.properties[b"DTSTART"] = replaced
        event = await self._maker.make(source)
        if source.value(b"STATUS").upper() == b"CANCELLED":
            event.title = _CANCELLED
        suffix = b""
        if replaced:
            stamp = self._maker.stamp(replaced[0])
            is_onward = bool(ics.parameter(replaced[0][0], b"RANGE"))
            loosely(event, "onward" if is_onward else "instead", stamp, FOREVER * is_onward)
            suffix = f"@{stamp[0]} {stamp[1]}".encode()
        line = event.line()
        if not touches(line, *self._marks):
            return
        key = _id(source.value(b"UID") or line) + suffix
        given = source.value(b"SEQUENCE")
        sequence = int(given) if given.isdigit() and len(given) < 10 else 0
        earlier, old = self._kept.get(key, (-1, b""))
        if sequence == earlier and line != old and not replaced:  # Some feeds have only one UID.
            key = _id(line)
            old = self._kept.get(key, (-1, b""))[1]
        if sequence >= earlier:
            self._kept[key] = sequence, line
            self._size += len(line) - len(old)

    def _define(self, zone: Component) -> None:
        name = zone.value(b"TZID").replace(b"\\", b"")[:100]
        if len(self._defined) < MAX_ZONES and not zones.iana_name(text.decode(name)):
            observances = components.observances(zone)
            self._zone_bytes += len(str(observances))
            if self._zone_bytes <= _MAX_ZONE_BYTES:
                self._defined[name] = observances

    def _zone_named(self, name: bytes) -> int:
        name = name.replace(b"\\", b"")[:100]
        if name not in self._numbers and len(self._numbers) == MAX_ZONES:
            raise ValueError
        return self._numbers.setdefault(name, 3 + len(self._numbers))

    def _narrow_to(self, reach: int) -> None:
        if reach == len(_REACHES):
            raise Failure("too_large", f"Its next month alone is over {MAX_BYTES >> 10} KB.")
        back, ahead = _REACHES[reach]
        self._reach = reach
        self._days = max(0, self._today - back), min(days.LAST, self._today + ahead)
        self._marks = day_mark(self._days[0]), day_mark(self._days[1])

    async def _make_room(self) -> None:
        self._narrow_to(self._reach + 1)
        for key in list(self._kept):
            if not touches(self._kept[key][1], *self._marks):
                self._size -= len(self._kept.pop(key)[1])
            await self._pacer.rest()

    async def _settled(self, event: Event, exceptions: list[bytes], clocks: Zones) -> list[bytes]:
        """Its lines, with each time in its own zone, and without what its exceptions replace."""
        onward = []
        for line in exceptions:
            other = Event.from_line(line)
            role, wall, zone, _ = other.details["loose"][-1]
            loosely(event, "skipped", (wall, zone))
            if role == "onward":
                onward.append((clocks.convert(wall, zone, event.zone), line))
            await self._pacer.rest()
        for role, wall, zone, number in event.details.pop("loose", []):
            if event.zone != DATE:  # Outlook names a day by its midnight in the organiser's zone.
                wall = clocks.convert(wall, zone, event.zone)
            _settle(event, role, (wall, zone), number)
            await self._pacer.rest()
        if event.title == _CANCELLED:
            return []
        onward.sort()
        limits = [wall for wall, _ in onward] + [FOREVER]
        if onward:
            event.details["part"] = event.start - FOREVER, limits[0], 0
        lines = [event.line()]
        for (wall, line), until in zip(onward, limits[1:]):  # RANGE=THISANDFUTURE
            other = Event.from_line(line)
            shift = clocks.convert(other.start, other.zone, event.zone) - wall
            details = event.details | other.details | {"part": (wall, until, shift), "loose": []}
            if other.title != _CANCELLED:
                lines.append(
                    Event(other.title, event.start, event.zone, other.length, details).line()
                )
        return lines


def _settle(event: Event, role: str, stamp: Stamp, number: int) -> None:
    """`stamp` is in the event's zone by now, and names the zone that it came in."""
    details, (wall, zone) = event.details, stamp
    if role == "end":
        event.length = min(max(0, wall - event.start), components.MAX_LENGTH_S)
    elif role == "until":
        rule, latest = details["rules"][number]
        is_counted = "COUNT" in rule.upper()
        details["rules"][number] = rule, min(latest, wall) if is_counted else wall
    elif role == "added":
        if DATE in (zone, event.zone):
            wall += event.start % DAY_S - wall % DAY_S
        details.setdefault("added", []).append((wall, number))
    elif role == "skipped" and DATE in (zone, event.zone):
        details.setdefault("skipped_days", []).append(wall // DAY_S)
    elif role == "skipped":
        details.setdefault("skipped", []).append(wall)


def _id(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:_ID_BYTES]
