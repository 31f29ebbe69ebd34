"""Which entries answer a query best.

A term weighs its inverse document frequency, as in BM25. An entry earns all of that for a term
that it has, and a share for one that only stands near it: in a dialogue the question names the
subject, and the answer says "it". Scores are integers, as MicroPython puts each float on the heap.
drivers/ranking has the loops.
"""

import asyncio
import math
from array import array
from typing import TYPE_CHECKING, Callable

import _ranking

from memory.search.segment import Lookup
from system.ordering import ascending
from system.pacing import Pacer

if TYPE_CHECKING:
    from memory.search.index import Index
    from memory.search.segment import Postings

MAX_QUERY_TERMS = 32
_MAX_SEED_POSTINGS = 1500
_SEEDS_PER_HIT = 2
_NUMBER_BITS = 16


async def rank(
    index: Index,
    lookup: Lookup,
    rarities: list[int],
    limit: int,
    trust: Callable[[int], int],
    asks_when: bool,
) -> list[tuple[int, int]]:
    """Scores and entry numbers, best first. `trust` scales a score in quarters; 0 leaves it out."""
    words = lookup.words
    total = len(index.owners)
    counted = [(_count(each), at) for at, each in enumerate(words) if each]
    counted = sorted(counted)[: _ranking.MOST_TERMS]
    masks = array("H", bytes(2 * total))
    weights = array("H", [rarities[at] for _, at in counted])
    tables = index.owners, index.traits, masks, weights, asks_when
    marked = 0
    for bit, (count, at) in enumerate(counted):
        # A word that most entries have tells next to nothing, and costs the most.
        if marked < _SEEDS_PER_HIT * limit or count <= max(_MAX_SEED_POSTINGS, total // 2):
            _ranking.mark(masks, words[at], 1 << bit)
            marked += count
    _ranking.mark(masks, lookup.speakers, _ranking.BY_NAMED_SPEAKER)
    # Only the entries that match best by themselves, and those near them, are scored.
    rarest_first, wanted = [words[at] for _, at in counted], _SEEDS_PER_HIT * max(limit, 10)
    seeds = _ranking.seeds(tables, rarest_first, wanted, _MAX_SEED_POSTINGS, trust)
    await asyncio.sleep_ms(0)
    near = range(-_ranking.NEAR, _ranking.NEAR + 1)
    scored: list[int] = []
    for number in {seed + step for seed in seeds for step in near}:
        score = 0 <= number < total and index.owners[number] and _ranking.score(tables, number)
        if score := score and score * trust(number) // 4:
            scored.append(score << _NUMBER_BITS | number)  # The newer wins a tie.
    return [divmod(each, 1 << _NUMBER_BITS) for each in reversed(ascending(scored))]


def score_passages(
    passages: list[tuple[int, int, set[str]]], terms: list[str], rarities: list[int]
) -> list[int]:
    """Of passages that follow one another, each given as its conversation, traits and terms."""
    weighed = sorted(zip(rarities, terms), reverse=True)
    said = {term for _, _, words in passages for term in terms if term in words}
    weighed = [each for each in weighed if each[1] in said][: _ranking.MOST_TERMS]
    masks = [
        sum([1 << bit for bit, (_, term) in enumerate(weighed) if term in words])
        for _, _, words in passages
    ]
    ids = [each[0] for each in passages]
    tables = (
        array("H", [ids.index(id) for id in ids]),  # An id may need more than 16 bits.
        bytearray([each[1] for each in passages]),
        array("H", masks),
        array("H", [rarity for rarity, _ in weighed]),
        False,
    )
    return [_ranking.score(tables, at) for at in range(len(passages))]


def rarities_of(lookup: Lookup, total: int, elsewhere: list[int]) -> list[int]:
    """Each term's weight among `total` entries, with how many of those outside `lookup` have it."""
    counts = [_count(postings) + more for postings, more in zip(lookup.words, elsewhere)]
    return [1 + int(32 * math.log(1 + (total - count + 0.5) / (count + 0.5))) for count in counts]


async def look_up(index: Index, terms: list[str]) -> Lookup:
    lookup, pacer = Lookup(terms), Pacer()
    for segment in index.segments:
        segment.look_up(lookup)
        await pacer.rest()
    return lookup


def _count(postings: Postings) -> int:
    return sum([len(entries) for _, entries in postings])
