"""The card's documents, as the memory's search covers them. With none, nothing more is imported."""

import asyncio
from typing import TYPE_CHECKING

from memory.documents import folder
from system import files, log, text
from system.card import AGENT
from system.card_paths import extension
from system.pacing import Pacer

if TYPE_CHECKING:
    from memory.documents.catalogue import Document
    from memory.documents.shelf import Shelf
    from system.card import Card
    from system.shapes import JsonOut
    from ui.banners import Banners

MAX_WAIT_MS = 8000  # For the index, before a search goes on with what there is.
_SHORT_TEXT_BYTES = 16 * 1024
_MAX_NAMED = 3  # Documents, in a result's account of what it lacks.


class Documents:
    def __init__(self, card: Card, banners: Banners) -> None:
        self._card = card
        self._banners = banners
        self._shelf: Shelf | None = None
        self._has_documents = False
        self._looked = asyncio.Event()  # Set unless a new card is being looked through.

    def follow_card(self) -> None:
        if self._shelf:
            self._shelf.catalogue.is_closed = True
        self._shelf, self._has_documents = None, False
        if self._card.state == "ready":
            self._looked.clear()
            asyncio.create_task(self._look())
        else:
            self._looked.set()

    def notice(self, path: str, only_grew: bool) -> None:
        is_table = extension(path) in ("csv", "json")
        if not (path.startswith(AGENT) and folder.is_covered(path)) or is_table:
            return
        if self._shelf:
            self._shelf.notice(path, only_grew)
        self._has_documents |= folder.is_document(path)
        if self._has_documents and not only_grew and not _can_wait(path):
            self._open().catch_up()

    async def add_hits(self, query: str, hits: list[JsonOut], limit: int) -> JsonOut:
        """Puts passages among `hits`. Gives what else the search's result should say."""
        if not (shelf := await self._caught_up(MAX_WAIT_MS)):
            return {}
        from memory.documents import finding

        wanted, lacking = finding.wanted_terms(query), []
        try:
            await finding.add_hits(shelf, wanted, hits, limit)
        except files.FormatError as error:
            log.warning(error.message)
            shelf.rebuild()
        except OSError as error:
            lacking.append(self._card.explain(error).message)
        del hits[limit:]
        added = any("place" in hit for hit in hits)
        documents = list(shelf.catalogue.documents.values())
        if shelf.problem:
            lacking.append("Some documents could not be indexed. " + shelf.problem)
        elif not shelf.settled.is_set():
            names = ", ".join([each.path for each in documents if not each.stamp][:_MAX_NAMED])
            lacking.append(f"Indexing is not done ({names or AGENT}). Search again in a minute.")
        if shelf.left_out:
            lacking.append(f"{shelf.left_out} documents are past the limit of {len(documents)}.")
        unread = [each for each in documents if each.problem]
        named = [each for each in unread if any(f" {term} " in each.names for term in wanted)]
        unread = (named or ([] if added else unread))[:_MAX_NAMED]
        said = {
            "read_on": added and "sd_agent_read takes a document's source and offset.",
            "unreadable": [{"source": each.path, "why": each.problem} for each in unread],
            "incomplete": " ".join(lacking),
        }
        return {key: value for key, value in said.items() if value}

    async def describe(self) -> JsonOut:
        """What the command `documents` gives. It waits only a moment for the index."""
        shelf = await self._caught_up(MAX_WAIT_MS // 8)
        listed = []
        for each in shelf.catalogue.documents.values() if shelf else ():
            state = "unreadable" if each.problem else "indexed" if each.stamp else "waiting"
            why = each.problem or (shelf.problem if shelf and not each.stamp else "")
            listed.append({"path": each.path, "state": state, "why": why})
        return {"type": "documents", "documents": listed}

    async def _caught_up(self, limit_ms: int) -> Shelf | None:
        self._card.check()  # The slot has no switch to say that a card has gone in.
        try:
            await asyncio.wait_for_ms(self._settle(), limit_ms)
        except asyncio.TimeoutError:
            pass
        return self._shelf

    async def _settle(self) -> None:
        await self._looked.wait()
        if self._shelf or self._has_documents:
            shelf = self._open()
            shelf.catch_up()
            await shelf.settled.wait()

    async def _look(self) -> None:
        """A card that has lost its last document still has an index to clear away."""
        pacer = Pacer()
        try:
            for path in folder.walk(self._card):
                self._has_documents |= bool(path)
                if path and not _can_wait(path):
                    self._open().catch_up()
                    break
                await pacer.rest()
            if not self._has_documents and any(self._card.entries(folder.INDEX)):
                self._open().catch_up()
        except OSError:
            pass  # The card was pulled, or lacks the folder.
        self._looked.set()

    def _open(self) -> Shelf:
        if not self._shelf:
            from memory.documents.shelf import Shelf

            self._shelf = Shelf(self._card, self._warn)
        return self._shelf

    def _warn(self, document: Document) -> None:
        name = text.one_line(document.path.rpartition("/")[2], 80)
        self._banners.error(f"{name} cannot be searched. {document.problem}", key=self)


def _can_wait(path: str) -> bool:
    """A search indexes a short text in passing. Until then, the card is safe to pull."""
    return extension(path) in ("txt", "md") and (files.size(path) or 0) <= _SHORT_TEXT_BYTES
