"""The calendars that the owner has added, and their events."""

import asyncio
import heapq
from typing import TYPE_CHECKING, Callable, TypedDict

from firmware.features.calendar import address, days
from firmware.features.calendar.declared import CALENDARS, CALENDARS_CHANGED, EVENTS
from firmware.features.calendar.shelf import Shelf
from firmware.features.calendar.zones import WallClock, Zones
from system import files, text
from system.dates import DAY_S
from system.errors import Failure, explain
from system.pacing import Pacer

if TYPE_CHECKING:
    from firmware.features.calendar.address import Access
    from firmware.features.calendar.event import Occurrence
    from firmware.features.calendar.source import Sources
    from system.clock import Clock
    from system.events import Events

    class Record(TypedDict, total=False):
        name: str
        origin: str
        access: Access  # Absent if the device's key was lost.
        rings: bool
        since: int  # When it was added. No earlier reminder rings.
        read_at: int
        problem: str  # Why it could not be read the last time.
        is_told: bool

    class Facts(TypedDict):
        name: str
        origin: str
        events: int
        rings: bool
        problem: str
        remark: str


MAX_CALENDARS = 8
MAX_NAME_CHARS = 40
_FIRST_SPAN_DAYS = 32


class Calendar:
    def __init__(self, id: str, record: Record) -> None:
        self.id = id
        self.record = record
        self.name = record["name"]
        self.shelf = Shelf(id)
        self.tag = ""  # Of the version that is kept, and the day on which that was read.
        self.tag_day = 0
        self.feed_bytes = 0
        self.tried_s: int | None = None  # The uptime at the last try.
        self.failures = 0  # In a row.

    def describe(self) -> Facts:
        record, head, remarks = self.record, self.shelf.head, []
        if head and head["unread"]:
            remarks.append(f"{head['unread']} of its events could not be read.")
        if head and head["unknown_zones"]:
            remarks.append("It uses a time zone that it does not define, which is read as yours.")
        if head and self.is_trimmed:
            first, last = (days.iso(day) for day in head["days"])
            remarks.append(f"It is so large that only {first} to {last} is kept.")
        return {
            "name": self.name,
            "origin": record["origin"],
            "events": head["events"] if head else 0,
            "rings": record["rings"],
            "problem": record["problem"],
            "remark": " ".join(remarks),
        }

    @property
    def is_trimmed(self) -> bool:
        return bool(self.shelf.head and self.shelf.head["days"][0])


class Calendars:
    def __init__(self, sources: Sources, clock: Clock, events: Events) -> None:
        self.sources = sources
        self.clock = clock
        self.upcoming: list[Occurrence] = []  # The next few, which the reminders' task renews.
        self._events = events
        self._fetching = asyncio.Lock()  # One feed at a time is in the heap.
        self._searching = asyncio.Lock()  # No file changes under a search.
        self._local = "", WallClock(int)
        stored = CALENDARS.load().get("calendars", {})
        self.all = [Calendar(id, stored[id]) for id in sorted(stored, key=int)]
        for path in set(EVENTS.paths()) - {each.shelf.path for each in self.all}:
            files.remove(path)  # A power cut left it.

    @property
    def local(self) -> WallClock:
        """The owner's."""
        zone = self.clock.zone
        if self._local[0] != zone.name:
            self._local = zone.name, WallClock(zone.offset_s)
        return self._local[1]

    @property
    def today(self) -> int:
        return self.local.day(self.clock.now())

    def find(self, name: str) -> Calendar | None:
        wanted = text.lower(" ".join(name.split()))
        return next((each for each in self.all if text.lower(each.name) == wanted), None)

    def named(self, name: str) -> Calendar:
        if found := self.find(name):
            return found
        names = ", ".join([each.name for each in self.all]) or "none"
        raise Failure("not_found", "There is no calendar of that name.", f"There are: {names}.")

    async def add(
        self, name: str, access: Access, on_piece: Callable[[], object] = int
    ) -> Calendar:
        """Only once it has been read. It takes the place of any of that name."""
        name = checked_name(name)
        async with self._fetching:
            old = self.find(name)
            if not old and len(self.all) >= MAX_CALENDARS:
                raise Failure("full", f"There are {MAX_CALENDARS} calendars. Remove one first.")
            record: Record = {"name": name, "origin": address.origin(access["url"]), "problem": ""}
            record["access"], record["since"] = access, self.clock.now()
            record["rings"] = old.record["rings"] if old else True
            added = Calendar(str(max([0] + [int(each.id) for each in self.all]) + 1), record)
            await self._fetch(added, on_piece)
            self._save([each for each in self.all if each is not old] + [added])
            if old:
                await self._erase(old)
        return added

    async def remove(self, calendar: Calendar) -> None:
        async with self._searching:
            self._save([each for each in self.all if each is not calendar])
            files.remove(calendar.shelf.path)

    def change(self, calendar: Calendar, changes: Record) -> None:
        old = calendar.record
        calendar.record = old | changes
        try:
            self._save(self.all)
        except OSError:
            calendar.record = old
            raise

    async def refresh(self, calendar: Calendar, on_piece: Callable[[], object] = int) -> None:
        """A failure leaves its events as they were, and becomes its `problem`."""
        async with self._fetching:
            read_day, old_problem = calendar.record["read_at"] // DAY_S, calendar.record["problem"]
            head, problem = calendar.shelf.head, ""
            try:
                await self._fetch(calendar, on_piece)
            except Exception as error:
                problem = explain(error, "a calendar").message
            if calendar not in self.all:  # It was removed meanwhile.
                await self._erase(calendar)
                return
            record = calendar.record
            calendar.failures = calendar.failures + 1 if problem else 0
            record["problem"] = problem
            record["is_told"] = bool(problem and record.get("is_told"))
            is_new_day = record["read_at"] // DAY_S != read_day
            if is_new_day or problem != old_problem or head is not calendar.shelf.head:
                try:
                    self._save(self.all)
                except OSError:  # The flash is full, which must not hide the news.
                    self._events.emit(CALENDARS_CHANGED, {})

    async def between(self, begin: int, end: int, limit: int, name: str = "") -> list[Occurrence]:
        """The first that touch the time between two moments, in order."""
        latest_first: list[Occurrence] = []  # A heap.

        def take(occurrence: Occurrence) -> None:
            if since == begin or occurrence.start >= since:
                heapq.heappush(latest_first, occurrence)
                if len(latest_first) > limit:
                    heapq.heappop(latest_first)

        chosen = [self.named(name)] if name else self.all
        since, span_s = begin, _FIRST_SPAN_DAYS * DAY_S
        while since < end and len(latest_first) < limit:  # So a century costs little more.
            for calendar in chosen:
                await self.visit(calendar, since, min(end, since + span_s), take)
            since, span_s = since + span_s, 2 * span_s
        found, pacer = [], Pacer()
        while latest_first:
            found.append(heapq.heappop(latest_first))
            await pacer.rest()
        found.reverse()
        return found

    async def visit(
        self,
        calendar: Calendar,
        begin: int,
        end: int,
        take: Callable[[Occurrence], object],
        for_alarms: bool = False,
    ) -> None:
        """In no order. `for_alarms` adds the later ones whose alarm may ring before `end`."""
        async with self._searching:
            if not (head := calendar.shelf.head):
                return
            zones, pacer = Zones(head["zones"], self.local), Pacer()
            for event in calendar.shelf.events(begin // DAY_S, end // DAY_S):
                until = end + event.lead_s if event and for_alarms else end
                for occurrence in event.occurrences(zones, begin, until) if event else (None,):
                    if occurrence:
                        occurrence.calendar = calendar.name
                        take(occurrence)
                    await pacer.rest()

    async def _fetch(self, calendar: Calendar, on_piece: Callable[[], object]) -> None:
        from firmware.features.calendar.digest import Digest

        size = 0

        async def sink(piece: bytes) -> None:
            nonlocal size
            size += len(piece)
            on_piece()
            await digest.feed(piece)

        calendar.tried_s, today = self.clock.uptime_s(), self.today
        if "access" not in calendar.record:
            raise Failure("secret_lost", "Its address was lost.", "Add it again.")
        digest, shelf = Digest(self.local, today), calendar.shelf
        has_moved_on = calendar.is_trimmed and today != calendar.tag_day
        tag = "" if has_moved_on else calendar.tag
        found = await self.sources.read(calendar.record["access"], tag, sink)
        if found is not None:
            head, lines = await digest.finish()
            try:
                if (checksum := await shelf.draft(head, lines)) is not None:
                    async with self._searching:
                        shelf.adopt(head, checksum)
            finally:
                files.remove(files.temporary(shelf.path))
            calendar.tag, calendar.tag_day, calendar.feed_bytes = found, today, size
        calendar.record["read_at"] = self.clock.now()

    async def _erase(self, calendar: Calendar) -> None:
        async with self._searching:
            files.remove(calendar.shelf.path)

    def _save(self, calendars: list[Calendar]) -> None:
        if calendars:
            CALENDARS.save({"calendars": {each.id: each.record for each in calendars}})
        else:  # So the next start loads none of this.
            files.remove(CALENDARS.path)
        self.all = calendars
        self._events.emit(CALENDARS_CHANGED, {})


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME_CHARS or "://" in name or min(name) < " ":
        raise Failure("bad_value", f"A name has 1 to {MAX_NAME_CHARS} characters, such as Family.")
    return name
