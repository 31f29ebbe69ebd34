"""Turns loose conversations into packs.

Writing a pack decides the matter. What follows can be done again from the pack alone, and the
loose files go last, so a power cut at any point loses nothing.
"""

import asyncio
import os
from typing import TYPE_CHECKING, Awaitable, Callable

from memory.archive import gzip, packs
from memory.archive.catalogue import IDS_PER_VOLUME, Entry
from memory.store import TAIL_SUFFIX, end_of, flash_tail, loose_files, meta_path, tail_path
from system import files, journal

if TYPE_CHECKING:
    from memory.store import Store
    from system.card import Card
    from system.shapes import JsonIn

MAX_LOOSE_BYTES = 36 * 1024  # Less than a pack takes, so that one more turn still fits in it.
MAX_LOOSE = 32


class Packer:
    """`quiet` returns once no turn is running, as a turn may be part way through a tail file."""

    def __init__(self, store: Store, card: Card, quiet: Callable[[], Awaitable[None]]) -> None:
        self._store = store
        self._card = card
        self._quiet = quiet
        self._may_be_cut_short = True
        self._too_large: set[int] = set()

    async def pack(self, make_room: Callable[[], Awaitable[object]]) -> None:
        """Packs for as long as enough is loose."""
        if self._may_be_cut_short:
            await self._recover()
        waiting = await self._waiting()
        while self._is_due(waiting):
            await make_room()
            self._may_be_cut_short = True
            name = self._store.ledger.next_name()
            ids: list[int] = []
            try:
                data = await self._gather(waiting, ids)
                if data:
                    files.make_folders(packs.FOLDER)
                    gzip.write(packs.flash_path(name), data)
            except MemoryError:  # One huge record must not keep all others from being packed.
                self._too_large.update(ids[-1:])
                raise
            await self._file(name, data, ids)
            self._may_be_cut_short = False

    async def _recover(self) -> None:
        for name in os.listdir(packs.FOLDER) if files.exists(packs.FOLDER) else ():
            if name.endswith(files.temporary("")):
                files.remove(packs.flash_path(name))
        for name in packs.on_flash(packs.SUFFIX):
            if packs.number_of(name) >= self._store.ledger.count:
                await self._file(name, packs.read(name), [])
        for id, paths in loose_files().items():
            await asyncio.sleep_ms(0)
            self._tidy(id, paths)
        self._may_be_cut_short = False

    async def _waiting(self) -> dict[int, int]:
        """How many bytes each loose conversation has to pack, if it can be packed now."""
        waiting, has_card = {}, self._card.state == "ready"
        for id in self._store.loose - self._too_large:
            await asyncio.sleep_ms(0)
            entry = self._store.find(id)
            end = end_of(entry) if entry else None
            if entry and end is not None:
                size = end - entry.packed
                # A long tail is kept until all of it is packed, so there must be room for both.
                if has_card or size < 2 * packs.PACK_BYTES or size * 2 // 3 < _free():
                    waiting[id] = size
        return waiting

    def _is_due(self, waiting: dict[int, int]) -> bool:
        if len(waiting) >= MAX_LOOSE or sum(waiting.values()) >= MAX_LOOSE_BYTES:
            return True
        has_card = self._card.state == "ready"
        for id, size in waiting.items():
            if entry := self._store.find(id):
                is_half_done = entry.packed > entry.base
                if is_half_done or (has_card and "moved_to" in entry.meta and (size or entry.base)):
                    return True
        return False

    async def _gather(self, waiting: dict[int, int], ids: list[int]) -> bytes:
        """The next pack. What it gathers goes out of `waiting`, and whose that is into `ids`."""
        data = b""
        while waiting and len(ids) < 4 * MAX_LOOSE:
            id = min(waiting)
            room = packs.PACK_BYTES - len(data) - packs.MAX_HEADING_BYTES
            if room <= 0:
                break
            ids.append(id)
            entry = self._store.find(id)
            if entry and (lines := _next_lines(entry, room)):
                data += packs.heading(id, entry.packed, len(lines)) + lines
                data += b"" if lines.endswith(b"\n") else b"\n"
                waiting[id] -= len(lines)
            else:
                waiting[id] = 0
            if waiting[id] > 0:
                break
            del waiting[id]
            await asyncio.sleep_ms(0)
        return data

    async def _file(self, name: str, data: bytes, ids: list[int]) -> None:
        """Enters the pack's runs, and those conversations, in the catalogue."""
        store = self._store
        runs = {run[0]: run[1:] for run in packs.runs_in(data)}
        every = set(ids).union(runs)
        filed: list[tuple[Entry, str]] = []  # Each with the tail that it had.
        for volume in {id // IDS_PER_VOLUME for id in every}:
            await self._quiet()
            entries = []
            for id in [id for id in every if id // IDS_PER_VOLUME == volume]:
                if entry := store.find(id):
                    entries.append(_extended(entry, name, runs.get(id)))
                    filed.append((entries[-1], flash_tail(entry)))
                elif id in runs:  # It was deleted meanwhile.
                    store.save_erasing(store.erasing | {id: store.erasing.get(id, []) + [name]})
            if entries:
                store.file(entries)
        if data:
            store.ledger.add(name)
        for entry, tail in filed:
            await asyncio.sleep_ms(0)
            self._tidy(entry.id, [tail])
            now = store.find(entry.id)
            if now and now.meta == entry.meta and now.base == now.packed == end_of(now):
                files.remove(flash_tail(now))  # If a failed write left it empty.
                files.remove(meta_path(entry.id))
                store.note_packed(entry.id)

    def _tidy(self, id: int, paths: list[str]) -> None:
        """Removes the tail files that hold nothing more than the packs do."""
        entry = self._store.find(id)
        if not entry:
            return
        for path in paths:
            if path.endswith(TAIL_SUFFIX) and _base_of(path) < entry.base:
                files.remove(path)
        if entry.base and "moved_to" in entry.meta and self._card.check() == "ready":
            files.remove(entry.meta["moved_to"])
            self._store.save_meta(id, _unmoved(entry.meta))


def _free() -> int:
    return files.free_bytes("/flash")


def _next_lines(entry: Entry, room: int) -> bytes:
    """The unpacked lines that start within `room` bytes."""
    lines = []
    for line in journal.forward(tail_path(entry), entry.packed - entry.base):
        lines.append(line if room > 0 else b"")
        if room <= 0:
            break
        room -= len(line) + 1
    return b"\n".join(lines)


def _extended(entry: Entry, name: str, run: tuple[int, ...] | None) -> Entry:
    """With the run, if it lacks it. A tail that is all packed gives way to a new one."""
    is_new = run and run[0] == entry.packed
    runs = entry.runs + [(name, run[1], run[2])] if run and is_new else entry.runs
    longer = Entry(entry.id, entry.meta, runs, entry.base)
    if end_of(longer) == longer.packed:
        longer.base = longer.packed
    if longer.base:
        longer.meta = _unmoved(entry.meta)
    return longer


def _unmoved(meta: JsonIn) -> JsonIn:
    return {key: meta[key] for key in meta if key != "moved_to"}


def _base_of(tail: str) -> int:
    parts = tail.split(".")
    return int(parts[1]) if parts[1].isdigit() else 0
