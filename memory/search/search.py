"""Answers a query with entries read from their files, so a hit is never staler than its file."""

import asyncio
import errno
from typing import TYPE_CHECKING, Callable

from memory import facts, identity, months
from memory.archive import packs
from memory.search import ranking, sources, times
from memory.search.forgotten import FORGOTTEN
from memory.search.index import REPLY, SPOKEN, checksum, traits_of
from memory.search.indexer import NOT_INDEXED, ON_THE_CARD, Indexer
from memory.search.packed import PASSAGES_PER_PAGE, Packed
from memory.search.pages import PAGES_PER_PACK
from memory.search.sources import CHAT, NOTE, Sources
from memory.search.terms import terms
from system import log, text
from system.pacing import Pacer

if TYPE_CHECKING:
    from memory.conversations import Conversations
    from memory.search.packed import PageLookup

MAX_QUERY_BYTES = 1024  # The rest of a longer one is passed over.
_FULL_TRUST, _CHAT_TRUST = 4, 3  # What was set down on purpose counts for more than talk.
_MIN_PAGES = 4  # Of packs, read before the hits so far may be taken as enough.
_TOLD_PAGES = 3  # Every turn waits for this kind of search.
_SHARE_IF_EMPTY = 0.25  # A page that is all left out costs little, and counts for little.
_DAMAGED = "Some older conversations are in a damaged file."


class Hit:
    def __init__(self, text: str, source: str, is_reply: bool, score: int) -> None:
        self.text = text
        self.source = source
        self.kind = sources.kind_of(source)
        self.is_reply = is_reply
        self.score = score
        self.day = ""  # The date of an entry in a daily note.

    def keep_what_holds(self) -> bool:
        """Leaves out what was corrected or deleted since. False if that is all of it."""
        if self.kind != NOTE and self.source != identity.USER.path:
            self.text = FORGOTTEN.without(self.text, self.kind != CHAT, self.is_reply)
        return bool(self.text)


def query_terms(query: str) -> list[str]:
    """In order, each once."""
    unique: list[str] = []
    for term in terms(text.clip(query, MAX_QUERY_BYTES, "")):
        if term not in unique:
            unique.append(term)
    return unique


class Search:
    def __init__(self, conversations: Conversations) -> None:
        self._store = conversations.store
        self._origins = Sources(self._store)
        self._packed = Packed(self._store)
        self.indexer = Indexer(self._origins, self._packed)
        self.missed: str | None = None  # What the last `find` could not cover, if anything.

    async def find_in_all(self, query: str, limit: int, without: tuple[str, ...]) -> list[Hit]:
        """As `find`, but it waits for the index, and looks for the card if it needs that."""
        indexer = self.indexer
        await indexer.caught_up()
        hits = await self.find(query, limit, without)
        if self.missed:
            self._store.look_for_card()
            indexer.check_packs()
        if not indexer.settled.is_set():  # Or it came upon a change that nobody had announced.
            await indexer.caught_up()
            hits = await self.find(query, limit, without)
        return hits

    async def find(
        self,
        query: str,
        limit: int,
        without: tuple[str, ...] = (),
        only_told: bool = False,
        is_enough: Callable[[list[Hit]], bool] = lambda hits: False,
    ) -> list[Hit]:
        """Best first, from what is indexed so far, apart from the sources named in `without`.

        `only_told` keeps to the memory and to what the user said in conversations.
        `is_enough` sees the hits so far, and can spare the reading of worse ones.
        """
        index = self.indexer.index
        kinds: dict[int, str | None] = {}

        def trust(number: int) -> int:
            owner = index.owners[number]
            if owner not in kinds:
                source = index.source_of[owner]
                kind = sources.kind_of(source)
                kinds[owner] = None if _name_of(source, kind) in without else kind
            kind = kinds[owner]
            if kind == CHAT:
                return 0 if only_told and index.traits[number] & REPLY else _CHAT_TRUST
            return 0 if not kind or (only_told and kind == NOTE) else _FULL_TRUST

        wanted = query_terms(query)[: ranking.MAX_QUERY_TERMS]
        pages = await self._packed.look_up(wanted, only_told)

        def is_full(hits: list[Hit]) -> bool:
            return len(hits) == limit or is_enough(hits)

        try:
            hits, rarities = await self._find_indexed(query, wanted, pages, limit, trust, is_full)
        except OSError as error:
            log.warning(f"Rebuilding the search index, which could not be read: {error}")
            self.indexer.rebuild()
            return []
        missed = await self._add_packed(
            hits, wanted, rarities, pages, limit, without, only_told, is_full
        )
        if not (missed or pages.is_whole):
            is_away = self._store.ledger.copied and not packs.is_there(packs.CARD_FOLDER)
            missed = ON_THE_CARD if is_away else NOT_INDEXED
        self.missed = self.indexer.problem or missed
        return hits

    async def _find_indexed(
        self,
        query: str,
        wanted: list[str],
        pages: PageLookup,
        limit: int,
        trust: Callable[[int], int],
        is_full: Callable[[list[Hit]], bool],
    ) -> tuple[list[Hit], list[int]]:
        """The hits outside the packs, and each term's weight, which holds inside them too."""
        index = self.indexer.index
        hits: list[Hit] = []
        async with self.indexer.in_use:
            lookup = await ranking.look_up(index, wanted)
            total = len(index.owners) + self._packed.page_count * PASSAGES_PER_PAGE
            rarities = ranking.rarities_of(lookup, total, pages.counts)
            pacer = Pacer()
            asks_when = times.is_asked_by(query)
            for score, number in await ranking.rank(
                index, lookup, rarities, limit, trust, asks_when
            ):
                await pacer.rest()
                if index.owners[number] and (
                    hit := self._read(number, score)
                ):  # Not dropped since.
                    self._place(hits, hit, limit)
                if is_full(hits):
                    break
        return hits, rarities

    async def _add_packed(
        self,
        hits: list[Hit],
        wanted: list[str],
        rarities: list[int],
        pages: PageLookup,
        limit: int,
        without: tuple[str, ...],
        only_told: bool,
        is_full: Callable[[list[Hit]], bool],
    ) -> str | None:
        """Reads the best pages, while they can improve `hits`. Says why any could not be read."""
        ids = [sources.chat_of(each) for each in without if sources.kind_of(each) == CHAT]
        runs = [run for id in ids if (entry := self._store.find(id)) for run in entry.runs]
        missed, read, unread = None, 0.0, set()
        for weight, page in self._packed.best_pages(pages, rarities, runs):
            has_enough = is_full(hits) and (
                hits[-1].score >= weight * _CHAT_TRUST // 4 or read >= max(_MIN_PAGES, limit // 2)
            )
            if has_enough or read >= (_TOLD_PAGES if only_told else _MIN_PAGES + limit):
                break
            if page // PAGES_PER_PACK in unread:
                continue
            try:
                lines = [each for each in self._packed.lines(page) if each[0] not in ids]
                read += 1 if lines else _SHARE_IF_EMPTY
            except OSError as error:
                missed = _DAMAGED if error.errno == errno.EINVAL else ON_THE_CARD
                unread.add(page // PAGES_PER_PACK)
                lines = []
            for hit in await _hits_in(lines, wanted, rarities, only_told):
                self._place(hits, hit, limit)
            await asyncio.sleep_ms(0)
        return missed

    def _place(self, hits: list[Hit], hit: Hit, limit: int) -> None:
        """Keeps `hits` the best, in order, with each text once."""
        at = len([other for other in hits if other.score >= hit.score])
        if at == limit or any(other.text == hit.text for other in hits):
            return
        if hit.keep_what_holds():
            hits.insert(at, hit)
            del hits[limit:]

    def _read(self, number: int, score: int) -> Hit | None:
        index = self.indexer.index
        source = index.source_of[index.owners[number]]
        expected, offset, length = index.place(number)
        kind, is_daily = sources.kind_of(source), source.startswith(facts.DAILY)
        try:
            with open((kind == CHAT and self._origins.locate(source)) or source, "rb") as file:
                day = months.day_at(source, file, offset) if is_daily else ""
                file.seek(offset)
                span = file.read(length)
        except OSError:  # It is gone, or its card is out.
            span = b""
        for entry in sources.texts(kind, span):
            if checksum(entry) == expected:
                hit = Hit(entry, _name_of(source, kind), bool(index.traits[number] & REPLY), score)
                hit.day = day
                return hit
        self.indexer.notice(source)
        return None


def _name_of(source: str, kind: str | None) -> str:
    return sources.chat_source(sources.chat_of(source)) if kind == CHAT else source


async def _hits_in(
    lines: list[tuple[int, bytes]], wanted: list[str], rarities: list[int], only_told: bool
) -> list[Hit]:
    """The passages of a page that match, newest first."""
    texts: list[str] = []
    passages: list[tuple[int, int, set[str]]] = []
    for id, line in lines:
        reply = REPLY if line.startswith(sources.REPLY_LINE) else 0
        for passage in () if reply and only_told else sources.texts(CHAT, line):
            words = set(terms(passage))
            texts.append(passage)
            passages.append((id, traits_of(passage, words) | SPOKEN | reply, words))
            await asyncio.sleep_ms(0)
    scores = ranking.score_passages(passages, wanted, rarities)
    hits = [
        Hit(passage, sources.chat_source(id), bool(traits & REPLY), score * _CHAT_TRUST // 4)
        for passage, (id, traits, _), score in zip(texts, passages, scores)
        if score
    ]
    hits.reverse()
    return hits
