"""Finds passages with the terms and the scoring of the memory's search, in bounded room."""

import errno
import struct
from array import array
from typing import TYPE_CHECKING

from memory.documents import passages, runs
from memory.documents.catalogue import open_stored
from memory.search import ranking
from memory.search.index import Index
from memory.search.search import MAX_QUERY_BYTES, query_terms
from memory.search.segment import Lookup
from memory.search.terms import terms
from system import files, keylike, text
from system.card_paths import extension
from system.ordering import ascending
from system.pacing import Pacer

if TYPE_CHECKING:
    from memory.documents.catalogue import Catalogue, Document
    from memory.documents.shelf import Shelf
    from system.shapes import JsonOut

    Holders = list[bytes]  # For each of the catalogue's parts, its passages that have a term.

MAX_PARTS = 64  # That are scored. Those with the most of the query's weight are chosen.
_TRUST = 3  # In quarters, as for a conversation.
_WEAKEST_SHARE = 4  # A passage with less than a quarter of the best score is left out.
_LEAST_TOTAL = 200  # In a few passages, no word would count as rare.
_EVERY_PASSAGE = bytes(range(255))


def wanted_terms(query: str) -> list[str]:
    """A code stands for its pieces, as the 4 of E-4 is on every page."""
    words = text.clip(query, MAX_QUERY_BYTES, "").lower().split()
    words = [each for word in words for each in runs.code_terms(word) or [word]]
    return query_terms(" ".join(words))[: ranking.MAX_QUERY_TERMS]


async def add_hits(shelf: Shelf, wanted: list[str], hits: list[JsonOut], limit: int) -> None:
    """Puts passages among the memory's `hits`, which keep their order. Raises FormatError."""
    catalogue, pacer = shelf.catalogue, Pacer()
    said = []
    for hit in hits:
        said.append(terms(str(hit["text"])))
        await pacer.rest()
    async with shelf.in_use:
        parts = catalogue.parts
        holders, counts = await _look_up(catalogue, wanted, pacer)
        total = catalogue.passages + _LEAST_TOTAL
        rarities = ranking.rarities_of(Lookup(wanted), total, [min(total, n) for n in counts])
        scores = [sum([r for r, term in zip(rarities, wanted) if term in words]) for words in said]
        slots = await _best_parts(holders, rarities, pacer)
        index, lookup, firsts = Index(), Lookup(wanted), [0]
        for slot in slots:
            firsts.append(firsts[-1] + parts[slot][1][1])
        owners = [bytes((at + 1, 0)) * parts[slot][1][1] for at, slot in enumerate(slots)]
        index.owners, index.traits = array("H", b"".join(owners)), bytearray(firsts[-1])
        for postings, found in zip(lookup.words, holders):
            await pacer.rest()
            postings.extend(
                [(first, found[slot]) for first, slot in zip(firsts, slots) if found[slot]]
            )
        ranked = await ranking.rank(index, lookup, rarities, limit, lambda number: _TRUST, False)
        best = max(scores + [score for score, _ in ranked[:1]] + [0])
        for score, number in ranked[: 2 * limit]:
            at = max([0] + [at + 1 for at, other in enumerate(scores) if other >= score])
            if at >= limit or score * _WEAKEST_SHARE < best:
                break
            await pacer.rest()
            owner = index.owners[number] - 1
            document, part = parts[slots[owner]]
            if passage := _read(document, part[0], number - firsts[owner]):
                hits.insert(at, passage)
                scores.insert(at, score)
            elif document.stamp:  # It changed unseen, or its places are damaged.
                document.parts = []
                shelf.notice(document.path, False)
                shelf.catch_up()


async def _look_up(
    catalogue: Catalogue, wanted: list[str], pacer: Pacer
) -> tuple[list[Holders], list[int]]:
    """Each term's holders, and their count. A term of a document's name is in all its passages."""
    parts, slots, tag_bytes = catalogue.parts, catalogue.slots, runs.TAG_BYTES
    holders, keys = [[b""] * len(parts) for _ in wanted], [runs.key_of(term) for term in wanted]
    for run in catalogue.runs:
        with open_stored(run[0], ".run") as file:
            for found, (index, key) in zip(holders, keys):
                await pacer.rest()
                bucket = runs.read(file, run[1], index) + runs.MARK
                await pacer.rest()
                at = bucket.find(key)
                while at >= 0:
                    start = at + len(key) + tag_bytes
                    end = bucket.find(runs.MARK, start)
                    if (slot := slots.get(bucket[start - tag_bytes : start])) is not None:
                        found[slot] = bucket[start:end]
                    at = bucket.find(key, end)
    for found, term in zip(holders, wanted):
        await pacer.rest()
        spaced = f" {term} "
        for document in [each for each in catalogue.documents.values() if spaced in each.names]:
            for part in document.parts:
                if (slot := slots.get(runs.tag_of(part[0]))) is not None:
                    found[slot] = _EVERY_PASSAGE[: part[1]]
    return holders, [sum(map(len, found)) for found in holders]


async def _best_parts(holders: list[Holders], rarities: list[int], pacer: Pacer) -> list[int]:
    """Their slots. A term counts a little more in a part that has it often."""
    weights = [0] * len(holders[0]) if holders else []
    for found, rarity in zip(holders, rarities):
        await pacer.rest()
        for slot, entries in enumerate(found):
            if entries:
                weights[slot] += rarity * (64 + min(len(entries), 16))
    least = max([1] + ascending(weights)[-MAX_PARTS:][:1])
    above = [slot for slot, weight in enumerate(weights) if weight > least]
    return (above + [slot for slot, weight in enumerate(weights) if weight == least])[:MAX_PARTS]


def _read(document: Document, part: int, passage: int) -> JsonOut | None:
    """None if the document has changed since."""
    with open_stored(part, ".pla") as file:
        file.seek(passage * passages.PLACE_BYTES)
        place = file.read(passages.PLACE_BYTES)
    if len(place) < passages.PLACE_BYTES:
        raise runs.damaged()
    offset, line, page, heading_at, length, checksum = struct.unpack(passages.PLACE, place)
    is_converted = not document.text.startswith(document.path)
    try:
        with open(document.text, "rb") as file:
            file.seek(offset)
            raw, heading = file.read(length), passages.heading_at(file, heading_at)
    except OSError as error:
        if error.errno == errno.EIO:
            raise
        return None
    if passages.checksum(raw) != checksum or (is_converted and not files.exists(document.path)):
        return None
    kind = extension(document.path)
    said = [f"page {page}"] if kind == "pdf" or page > 1 else []
    said += [f"under “{heading}”"] if heading else []
    said += [f"from line {line}"] if kind in ("txt", "md", "markdown") else []
    return {
        "text": keylike.masked(passages.shown(raw)),
        "source": document.path,
        "place": keylike.masked(", ".join(said)) or ("further on" if offset else "the start"),
        "offset": offset,
    }
