"""Search in the packs. Their indexes stay in files, and take no heap between searches."""

import asyncio
import heapq
from typing import TYPE_CHECKING, Iterator

from memory.archive import packs
from memory.archive.packs import GROUP, INDEX_SUFFIX, STAMP_BYTES
from memory.search import pages, sources
from memory.search.pages import PAGE_BYTES, PAGES_PER_PACK, PageKey, PageTable
from memory.search.terms import terms
from system import files
from system.pacing import Pacer

if TYPE_CHECKING:
    from memory.archive.catalogue import Run
    from memory.store import Store

PASSAGES_PER_PAGE = 8  # About.
_PAGES_PER_GROUP = GROUP * PAGES_PER_PACK
_MAX_CANDIDATES = 600
_PAGE_BITS = 18


class PageLookup:
    """What the indexes hold of some terms."""

    def __init__(self, count: int) -> None:
        self.groups: list[tuple[int, list[bytes]]] = []  # Newest first: each term's pages there.
        self.counts = [0] * count
        self.is_whole = True


class Packed:
    """The indexes of all packs. Pages are numbered through them all."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._ledger = store.ledger
        self._has_unlisted = False

    @property
    def page_count(self) -> int:
        return self._ledger.count * PAGES_PER_PACK

    def is_unlisted(self, path: str) -> bool:
        """Whether it names the pack that is written, but not yet in the ledger."""
        start = packs.flash_path(f"{self._ledger.count:05}-")
        return path.startswith(start) and path.endswith(packs.SUFFIX)

    async def catch_up(self, afresh: bool = False) -> None:
        """Indexes each pack that is new or changed, and within reach."""
        newest = packs.on_flash(packs.SUFFIX)[-1:]
        self._has_unlisted = any(self.is_unlisted(packs.flash_path(name)) for name in newest)
        for group in self._groups():
            await asyncio.sleep_ms(0)
            if afresh or self._indexed(group) != self._stamps(group):
                await self._renew(group, afresh)

    async def look_up(self, wanted: list[str], only_told: bool) -> PageLookup:
        lookup, keys = PageLookup(len(wanted)), [PageKey(term) for term in wanted]
        lookup.is_whole = not self._has_unlisted
        pacer = Pacer()
        for group in self._groups():
            stamps, head = pages.NO_STAMPS, b""
            try:
                with packs.opened(self._name(group)) as file:
                    stamps, head = pages.read_head(file)
                    found = [pages.pages_with(file, head, key, only_told) for key in keys if head]
            except OSError:  # It is not made yet, or its card is out.
                stamps, found = pages.NO_STAMPS, []
            if stamps != self._stamps(group) and self._lacks_a_pack(group, stamps):
                lookup.is_whole = False
            if any(found):
                lookup.groups.append((group, found))
                for at, each in enumerate(found):
                    lookup.counts[at] += len(each)
            await pacer.rest()
        return lookup

    def best_pages(
        self, lookup: PageLookup, weights: list[int], unwanted: list[Run]
    ) -> Iterator[tuple[int, int]]:
        """The weight of its terms, and the page: best first, and then newest first."""
        skipped = {packs.number_of(name): (at, at + length) for name, at, length in unwanted}
        seen: set[int] = set()
        best: list[int] = []
        for _, rarest in sorted([(count, at) for at, count in enumerate(lookup.counts) if count]):
            for group, found in lookup.groups:
                present = [(weights[at], each) for at, each in enumerate(found) if each]
                for page in found[rarest] if len(best) < _MAX_CANDIDATES else b"":
                    number = group * _PAGES_PER_GROUP + page
                    if number in seen or (skipped and _is_within(number, skipped)):
                        continue
                    seen.add(number)
                    weight = 0
                    for each, holders in present:
                        weight += each if page in holders else 0
                    heapq.heappush(best, -(weight << _PAGE_BITS | number))
        while best:
            both = -heapq.heappop(best)
            yield both >> _PAGE_BITS, both & (1 << _PAGE_BITS) - 1

    def lines(self, page: int) -> list[tuple[int, bytes]]:
        """Each with its conversation. Raises OSError if the pack is out of reach."""
        number, start = page // PAGES_PER_PACK, page % PAGES_PER_PACK * PAGE_BYTES
        if number >= self._ledger.count or self._ledger.is_gone(number):
            return []
        data = packs.read(self._ledger.name(number), start + PAGE_BYTES - 1)
        return [each for each in _lines(data, start) if each[0] not in self._store.erasing]

    def _groups(self) -> range:
        """Newest first."""
        return range((self._ledger.count - 1) // GROUP, -1, -1)

    def _name(self, group: int) -> str:
        return self._ledger.name(group * GROUP, INDEX_SUFFIX)

    def _stamps(self, group: int) -> bytes:
        size = len(pages.NO_STAMPS)
        return (self._ledger.stamps[group * size : (group + 1) * size] + pages.NO_STAMPS)[:size]

    def _indexed(self, group: int) -> bytes:
        try:
            with packs.opened(self._name(group)) as file:
                return pages.read_head(file)[0]
        except OSError:
            return pages.NO_STAMPS

    def _slots(self, group: int) -> range:
        return range(min(GROUP, self._ledger.count - group * GROUP))

    def _lacks_a_pack(self, group: int, stamps: bytes) -> bool:
        return any(
            not any(_stamp(stamps, slot)) and not self._ledger.is_gone(group * GROUP + slot)
            for slot in self._slots(group)
        )

    async def _renew(self, group: int, afresh: bool) -> None:
        name, wanted = self._name(group), self._stamps(group)
        table = PageTable(b"" if afresh else _contents(packs.locate(name)))
        before = table.stamps
        for slot in self._slots(group):
            number, old = group * GROUP + slot, _stamp(before, slot)
            if old == _stamp(wanted, slot):
                continue
            try:
                is_gone = self._ledger.is_gone(number)
                data = b"" if is_gone else packs.read(self._ledger.name(number))
            except OSError:  # `look_up` tells of it.
                continue
            if any(old):
                table.drop(slot)
            await _index(table, slot, data)
            table.stamp(slot, _stamp(wanted, slot))
        if table.stamps != before:
            table.save(packs.flash_path(name))
            if packs.is_there(packs.card_path(name)):
                files.remove(packs.card_path(name))


async def _index(table: PageTable, slot: int, data: bytes) -> None:
    for page in range(PAGES_PER_PACK):
        told: set[str] = set()
        replied: set[str] = set()
        for _, line in _lines(data, page * PAGE_BYTES):
            for text in sources.texts(sources.CHAT, line):
                (replied if line.startswith(sources.REPLY_LINE) else told).update(terms(text))
                await asyncio.sleep_ms(0)
        for term in told | replied:
            table.add(term, slot * PAGES_PER_PACK + page, term not in told)


def _lines(data: bytes, start: int) -> Iterator[tuple[int, bytes]]:
    """The records that start in the page at `start`, each with its conversation."""
    for id, _, at, length in packs.runs_in(data):
        end = min(at + length, start + PAGE_BYTES, len(data))
        if at >= start + PAGE_BYTES:
            return
        if at < start < end:
            at = data.find(b"\n", start - 1) + 1 or end
        while start <= at < end:
            following = data.find(b"\n", at) + 1 or len(data)
            yield id, data[at:following]
            at = following


def _is_within(page: int, runs: dict[int, tuple[int, int]]) -> bool:
    start, end = runs.get(page // PAGES_PER_PACK, (0, 0))
    at = page % PAGES_PER_PACK * PAGE_BYTES
    return start <= at + packs.MAX_HEADING_BYTES and at + PAGE_BYTES <= end


def _stamp(stamps: bytes, slot: int) -> bytes:
    return stamps[slot * STAMP_BYTES : (slot + 1) * STAMP_BYTES]


def _contents(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read(files.size(path) or 0)
    except OSError:
        return b""
