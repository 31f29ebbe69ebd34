"""All conversations, and which one is open."""

import asyncio
from typing import TYPE_CHECKING, Callable

from memory.archive import packs
from memory.archive.catalogue import IDS_PER_VOLUME
from memory.conversation import UNTITLED, Conversation
from memory.search.forgotten import request
from memory.store import FOLDER, Store, end_of
from system import keylike, log, text
from system.errors import explain
from system.events import EventKind
from system.ordering import ascending
from system.stored import Stored

if TYPE_CHECKING:
    from memory.archive.catalogue import Entry
    from memory.messages import Message, Summary
    from system.clock import Clock
    from system.events import Empty, Events

SESSIONS_CHANGED: EventKind[Empty] = EventKind("sessions_changed")
MAX_TITLE_BYTES = 80
_INDEX = Stored(FOLDER + "/index.json", version=1)
_FIRST_PAGE = 24  # This many of the catalogue's newest are kept at hand.


class Conversations:
    def __init__(self, clock: Clock, events: Events) -> None:
        self._clock = clock
        self._events = events
        self.store = store = Store()
        self._first_page: list[Summary] = []
        self._first_page_as_of = -1
        index = _INDEX.load()
        # An id is never used twice, so a late reply cannot reach a newer conversation.
        taken = [index.get("last_id", 0), store.catalogue.last_id]
        self._last_id: int = max(taken + list(store.loose) + list(store.erasing))
        self.current_id: int = index.get("current", 0)
        if not self.exists(self.current_id):
            self._open_another()

    def exists(self, id: int) -> bool:
        return id > 0 and self.store.find(id) is not None

    def get(self, id: int) -> Conversation:
        if not self.exists(id):
            raise KeyError(id)
        return Conversation(id, self.store)

    def summaries(self, count: int) -> list[Summary]:
        """The newest `count`, newest first. It reads no more of the catalogue than they need."""
        if count > _FIRST_PAGE:
            return _newest(self._loose_summaries() + self._packed_summaries(count))[:count]
        if self._first_page_as_of != self.store.filings:
            self._first_page = self._packed_summaries(_FIRST_PAGE)
            self._first_page_as_of = self.store.filings
        # One that has come loose since is no older than it was, so none is missed.
        packed = [each for each in self._first_page if each["id"] not in self.store.loose]
        return _newest(self._loose_summaries() + packed)[:count]

    async def all_summaries(self) -> list[Summary]:
        """Newest first."""
        return await self._summaries_of(lambda entry: True)

    async def listing(self, key: str) -> list[Summary]:
        """Those that have something `listed` under this key, newest first."""
        return await self._summaries_of(lambda entry: bool(entry.meta.get(key)))

    async def out_of_reach(self) -> list[Summary]:
        """Those that are, in any part, on a card that is not in the slot."""
        is_there: dict[str, bool] = {}

        def is_away(entry: Entry) -> bool:
            for name, _, _ in entry.runs:
                if name not in is_there:
                    is_there[name] = packs.is_there(packs.locate(name))
            return end_of(entry) is None or not all(is_there[run[0]] for run in entry.runs)

        self.store.look_for_card()
        return await self._summaries_of(is_away)

    def create(self) -> int:
        """Adds a conversation without opening it."""
        self.store.save_meta(self._last_id + 1, {"updated": self._clock.now()})
        self._last_id += 1
        return self._last_id

    def new(self) -> int:
        self.select(self.create())
        return self.current_id

    def select(self, id: int) -> None:
        self.current_id = self.get(id).id
        try:
            _INDEX.save({"current": id, "last_id": self._last_id})
        except OSError as error:  # A full flash must not bar the way to what can be deleted.
            log.warning(explain(error).message)
        self._events.emit(SESSIONS_CHANGED, {})

    def delete(self, id: int) -> None:
        if entry := self.store.find(id):
            self.store.delete(entry)
        if id == self.current_id:
            self._open_another()
        else:
            self.select(self.current_id)

    def begin_turn(self, id: int, message: str) -> None:
        """Stores the user's message. The first one also names the conversation."""
        conversation = self.get(id)
        title = conversation.title
        if title == UNTITLED:
            title = text.one_line(keylike.masked(message), MAX_TITLE_BYTES)
        conversation.update(title=title, updated=self._clock.now())
        conversation.append(self.opening(message))
        self._events.emit(SESSIONS_CHANGED, {})

    def opening(self, message: str) -> Message:
        """The record that opens a turn now, with the local time if that is known."""
        record = request(message)
        if sent := self._clock.in_words():
            record["sent"] = sent
        return record

    async def _summaries_of(self, is_wanted: Callable[[Entry], bool]) -> list[Summary]:
        store, found = self.store, {}
        for id in list(store.loose):
            if (entry := store.find(id)) and is_wanted(entry):
                found[id] = _summary(entry)
            await asyncio.sleep_ms(0)
        for volume in list(store.catalogue.latest):
            for entry in store.catalogue.entries(volume):
                if entry.id not in found and entry.id not in store.erasing and is_wanted(entry):
                    found[entry.id] = _summary(entry)
            await asyncio.sleep_ms(0)
        return _newest(list(found.values()))

    def _loose_summaries(self) -> list[Summary]:
        store = self.store
        return [_summary(entry) for id in list(store.loose) if (entry := store.find(id))]

    def _packed_summaries(self, count: int) -> list[Summary]:
        store = self.store
        found: list[Summary] = []
        volumes = [(latest, volume) for volume, latest in store.catalogue.latest.items()]
        for latest, volume in sorted(volumes, reverse=True):
            if len(found) == count and _age(found[-1]) > (latest, (volume + 1) * IDS_PER_VOLUME):
                break
            entries = store.catalogue.entries(volume)
            unfiled = store.loose.union(store.erasing)
            found += [_summary(entry) for entry in entries if entry.id not in unfiled]
            found = _newest(found)[:count]
        return found

    def _open_another(self) -> None:
        newest = self.summaries(1)
        self.select(newest[0]["id"] if newest else self.create())


def _summary(entry: Entry) -> Summary:
    title, updated = entry.meta.get("title", UNTITLED), entry.meta.get("updated", 0)
    return {"id": entry.id, "title": str(title), "updated": int(updated)}


def _age(summary: Summary) -> tuple[int, int]:
    return summary["updated"], summary["id"]


def _newest(summaries: list[Summary]) -> list[Summary]:
    ranked = ascending((-each["updated"], -each["id"], each) for each in summaries)
    return [each[2] for each in ranked]
