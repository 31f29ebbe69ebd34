"""Keeps the index in step with the files, reading only what has changed."""

import asyncio
import binascii
from typing import TYPE_CHECKING

from memory.archive import packs
from memory.search import sources
from memory.search.index import MAX_ENTRIES, Index
from system import files, log
from system.errors import explain
from system.pacing import Pacer

if TYPE_CHECKING:
    from memory.search.packed import Packed
    from memory.search.sources import Sources

MAX_CHAT_ENTRIES = 1000  # Far more than is ever loose, but for what an older firmware left.
ON_THE_CARD = "Some conversations are on an SD card that is not in the slot."
NOT_INDEXED = "Some older conversations are not indexed yet. That takes a moment, and free storage."
_MIN_DISOWNED = 1000  # Fewer are not worth a rebuild.
_BLOCK_BYTES = 4096


class Indexer:
    def __init__(self, origins: Sources, packed: Packed) -> None:
        self.index = Index()
        self.in_use = asyncio.Lock()  # Held by a search, as a rebuild renumbers the entries.
        self.settled = asyncio.Event()  # Set while nothing waits to be read.
        self.problem: str | None = None  # Why the index lags behind the files, if it does.
        self._origins = origins
        self._packed = packed
        self._changed: dict[str, bool] = {}  # Whether each source has only grown.
        self._wake = asyncio.Event()
        self._must_survey = True
        self._must_rebuild = False
        self._must_check_packs = True
        self._must_rebuild_packs = False

    def notice(self, path: str, only_grew: bool = False) -> None:
        """A growing conversation waits for `resume`, so that a turn's steps pay nothing here."""
        if path == packs.LEDGER.path or self._packed.is_unlisted(path):
            self.check_packs()
        elif kind := sources.kind_of(path):
            self._changed[path] = only_grew and self._changed.get(path, True)
            if kind != sources.CHAT or not only_grew:
                self._stir()

    def resume(self) -> None:
        if self._changed:
            self._stir()

    def survey(self) -> None:
        """Has every source checked, for changes that nobody announced."""
        self._must_survey = True
        self.check_packs()

    def check_packs(self, afresh: bool = False) -> None:
        self._must_check_packs = True
        self._must_rebuild_packs |= afresh
        self._stir()

    def rebuild(self) -> None:
        self._must_rebuild = True
        self._stir()

    async def caught_up(self) -> None:
        if self.problem:
            self.survey()
        self.resume()
        await self.settled.wait()

    async def run(self) -> None:
        try:
            await self.index.load(set(await self._origins.all()))
            # Release 0.1.0 indexed thousands here, and packing needs that room.
            self._must_rebuild = self.index.chat_entries > 2 * MAX_CHAT_ENTRIES
        except (files.FormatError, OSError) as error:
            is_expected = getattr(error, "code", "") == "other_format"  # After an update.
            (log.info if is_expected else log.warning)(f"Rebuilding the search index: {error}")
            self._must_rebuild = True
        while True:
            self._wake.clear()
            try:
                await self._catch_up()
            except OSError as error:
                self.problem = explain(error).message
            except MemoryError:
                self.problem = "The device ran out of memory while it read the files."
            if not self._wake.is_set():
                self.settled.set()
            await self._wake.wait()

    def _stir(self) -> None:
        self.settled.clear()
        self._wake.set()

    async def _catch_up(self) -> None:
        index = self.index
        if self._must_rebuild:
            async with self.in_use:
                index.clear()
            self._must_rebuild, self._must_survey = False, True
        if self._must_survey:
            self._must_survey, self.problem = False, None
            present = await self._origins.all()
            for source in set(index.progress) - set(present):
                index.drop(source)
            for source in present:
                # A conversation is only ever appended to, so its size tells enough.
                await self._read(source, sources.kind_of(source) == sources.CHAT)
        while self._changed:
            await self._read(*self._changed.popitem())
        if self._must_check_packs:
            afresh, self._must_rebuild_packs = self._must_rebuild_packs, False
            self._must_check_packs = False
            await self._packed.catch_up(afresh)
        if index.disowned > max(_MIN_DISOWNED, len(index.owners) // 3):
            self.rebuild()

    async def _read(self, source: str, only_grew: bool) -> None:
        index, kind = self.index, sources.kind_of(source)
        await asyncio.sleep_ms(0)
        path = self._origins.locate(source)
        if path is None:
            index.drop(source)
            return
        size = _size(path)
        if size is None:
            self.problem = ON_THE_CARD
            return
        done, crc = index.read_so_far(source)
        if size < done or not (only_grew or _starts_with(path, done, crc)):
            index.drop(source)
            done = 0
        if done == size:
            return
        pacer = Pacer()
        for span in sources.spans(kind, path, done):
            await pacer.rest()
            is_full = kind == sources.CHAT and index.chat_entries >= MAX_CHAT_ENTRIES
            if is_full or len(index.owners) >= MAX_ENTRIES:
                self.problem = NOT_INDEXED
                break
            await index.add(source, span, pacer)


def _size(path: str) -> int | None:
    try:
        return files.size(path)
    except OSError:  # Its card is out. What is known of it stays, for when that comes back.
        return None


def _starts_with(path: str, count: int, crc: int) -> bool:
    """Whether the file still has the lines that were read, whole and unchanged."""
    found, block = 0, b"\n"
    with open(path, "rb") as file:
        for at in range(0, count, _BLOCK_BYTES):
            block = file.read(min(_BLOCK_BYTES, count - at))
            found = binascii.crc32(block, found)
        return found == crc and (block.endswith(b"\n") or file.read(1) in (b"", b"\n"))
