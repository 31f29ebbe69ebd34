"""Which entries answer a query best.

A term weighs its inverse document frequency, as in BM25. An entry earns all of that for a term
that it has, and a share for one that only stands near it: in a dialogue the question names the
subject, and the answer says "it". Scores are integers, as MicroPython puts each float on the heap.
"""

import asyncio
import heapq
import math
from array import array
from typing import TYPE_CHECKING, Callable

from memory.search.index import ASKS, LENGTH_SHIFT, SPOKEN
from memory.search.segment import Lookup

if TYPE_CHECKING:
    from typing import Sequence

    from memory.search.index import Index
    from memory.search.segment import Postings

MAX_QUERY_TERMS = 32
_MAX_WEIGHED_TERMS = 15  # The rarest. Each is a bit of an entry's mask, and the last bit is:
_BY_NAMED_SPEAKER = 1 << _MAX_WEIGHED_TERMS
_MAX_SEED_POSTINGS = 1500
_SEEDS_PER_HIT = 2
_NEAR, _PASSAGE = 2, 8  # Entries to each side. A term there earns a half, and a quarter.
_USUAL_LENGTH = 4  # In eights of terms. A longer entry matches by chance more often.
_NUMBER_BITS = 16


async def rank(
    index: Index, lookup: Lookup, rarities: list[int], limit: int, trust: Callable[[int], int]
) -> list[tuple[int, int]]:
    """Scores and entry numbers, best first. `trust` scales a score in quarters; 0 leaves it out."""
    words = lookup.words
    total = len(index.owners)
    counted = [(_count(each), at) for at, each in enumerate(words) if each]
    counted = sorted(counted)[:_MAX_WEIGHED_TERMS]
    masks = array("H", bytes(2 * total))
    weights = _Weights([rarities[at] for _, at in counted])
    marked = 0
    for bit, (count, at) in enumerate(counted):
        # A word that most entries have tells next to nothing, and costs the most.
        if marked < _SEEDS_PER_HIT * limit or count <= max(_MAX_SEED_POSTINGS, total // 2):
            _mark(masks, words[at], 1 << bit)
            marked += count
            await asyncio.sleep_ms(0)
    _mark(masks, lookup.speakers, _BY_NAMED_SPEAKER)
    seeds = _seeds(index, masks, weights, [words[at] for _, at in counted], limit, trust)
    await asyncio.sleep_ms(0)
    candidates = {seed + step for seed in seeds for step in range(-_NEAR, _NEAR + 1)}
    scored: list[int] = []
    for number in candidates:
        if 0 <= number < total and index.owners[number] and (quarters := trust(number)):
            score = _score(index.owners, index.traits, masks, weights, number) * quarters // 4
            if score:
                heapq.heappush(scored, -(score << _NUMBER_BITS | number))  # The newer wins a tie.
    return [divmod(-heapq.heappop(scored), 1 << _NUMBER_BITS) for _ in range(len(scored))]


def score_passages(
    passages: list[tuple[int, int, set[str]]], terms: list[str], rarities: list[int]
) -> list[int]:
    """Of passages that follow one another, each given as its conversation, traits and terms."""
    weighed = sorted(zip(rarities, terms), reverse=True)
    said = {term for _, _, words in passages for term in terms if term in words}
    weighed = [each for each in weighed if each[1] in said][:_MAX_WEIGHED_TERMS]
    weights = _Weights([rarity for rarity, _ in weighed])
    masks = [
        sum([1 << bit for bit, (_, term) in enumerate(weighed) if term in words])
        for _, _, words in passages
    ]
    owners, traits = [each[0] for each in passages], [each[1] for each in passages]
    return [_score(owners, traits, masks, weights, at) for at in range(len(passages))]


def rarities_of(lookup: Lookup, total: int, elsewhere: list[int]) -> list[int]:
    """Each term's weight among `total` entries, with how many of those outside `lookup` have it."""
    counts = [_count(postings) + more for postings, more in zip(lookup.words, elsewhere)]
    return [1 + int(32 * math.log(1 + (total - count + 0.5) / (count + 0.5))) for count in counts]


class _Weights:
    """The weight of each set of terms."""

    def __init__(self, each: list[int]) -> None:
        self._each = each
        self._known = {0: 0}

    def of(self, mask: int) -> int:
        weight = self._known.get(mask)
        if weight is None:
            weight = 0  # A comprehension would put `mask` on the heap at every call.
            for bit in range(len(self._each)):
                weight += self._each[bit] * (mask >> bit & 1)
            self._known[mask] = weight
        return weight


async def look_up(index: Index, terms: list[str]) -> Lookup:
    lookup = Lookup(terms)
    for segment in index.segments:
        segment.look_up(lookup)
        await asyncio.sleep_ms(0)
    return lookup


def _count(postings: Postings) -> int:
    return sum([len(entries) for _, entries in postings])


def _mark(masks: array[int], postings: Postings, bit: int) -> None:
    for first, entries in postings:
        for entry in entries:
            masks[first + entry] |= bit


def _seeds(
    index: Index,
    masks: array[int],
    weights: _Weights,
    rarest_first: list[Postings],
    limit: int,
    trust: Callable[[int], int],
) -> list[int]:
    """The entries that match best by themselves. Only they and those near them are scored."""
    best = [0] * (_SEEDS_PER_HIT * max(limit, 10))  # A heap.
    budget = _MAX_SEED_POSTINGS
    for bit, postings in enumerate(rarest_first):
        seen = (1 << bit) - 1
        for first, entries in reversed(postings):
            for entry in entries if budget > 0 else b"":
                number = first + entry
                mask = masks[number]
                if mask & seen or not index.owners[number]:
                    continue
                budget -= 1
                seed = weights.of(mask) << _NUMBER_BITS | number
                if seed > best[0] and trust(number):
                    heapq.heappop(best)
                    heapq.heappush(best, seed)
    return [seed % (1 << _NUMBER_BITS) for seed in best if seed]


def _score(
    owners: Sequence[int],
    traits: Sequence[int],
    masks: Sequence[int],
    weights: _Weights,
    number: int,
) -> int:
    own, owner = masks[number], owners[number]
    if not own and not traits[number] & SPOKEN:
        return 0
    asked = near = passage = 0
    for other in range(max(0, number - _PASSAGE), min(len(masks), number + _PASSAGE + 1)):
        if masks[other] and owners[other] == owner and (own or traits[other] & SPOKEN):
            passage |= masks[other]
            if -_NEAR <= other - number <= _NEAR:
                near |= masks[other]
            if other == number - 1 and traits[other] & ASKS:
                asked = masks[other]
    # Each set holds the one before it, so in eighths a term earns 8, 7, 4 or 2.
    score = weights.of(own) + 3 * weights.of(own | asked) + 2 * weights.of(near)
    score = (score + 2 * weights.of(passage)) // 8
    if own & _BY_NAMED_SPEAKER:
        score += score // 2
    length = max(_USUAL_LENGTH, traits[number] >> LENGTH_SHIFT)
    return score * 4 * _USUAL_LENGTH // (3 * _USUAL_LENGTH + length)
