"""Looks characters and words up in the packed dictionary, where it lies in flash.

SYLLABLES has each in 7 bytes, in order, so those that start alike are a run. TABLES has a pair for
each length of word: where the entries of each first syllable start, and the entries.

A character with its syllable is a reading, numbered by its place in the first table. Its entry is
its code in 16 bits and its cost in 8. A word's entry is its second reading in 12 bits, by which it
is sorted, its first reading's rank in its syllable in 6, its cost in 6, and each further reading
in 16. A cost is -2 log2 of how often the word is written.
"""

from pinyin_tables import SYLLABLES, TABLES

_NAME_BYTES = 7
_READING_BYTES = 3
_ALIASES = {"lve": "lue", "nve": "nue"}


class Sound:
    """The syllables from `first` up to `end`, which some letters may stand for."""

    def __init__(self, first: int, end: int) -> None:
        self.syllables = range(first, end)
        self.low, self.high = _short(TABLES[0][0], 2 * first), _short(TABLES[0][0], 2 * end)


def sounds(letters: str) -> tuple[Sound | None, Sound | None]:
    """The syllable that is spelt so, and the longer ones that start so."""
    key = b" " + _ALIASES.get(letters, letters).encode()
    at = SYLLABLES.find(key)
    if at < 0:
        return None, None
    first, end = at // _NAME_BYTES, SYLLABLES.rfind(key) // _NAME_BYTES + 1
    longer = first + (SYLLABLES[at + len(key)] == ord(" "))
    return (
        Sound(first, longer) if longer > first else None,
        Sound(longer, end) if end > longer else None,
    )


def characters(sound: Sound, most: int) -> list[tuple[int, tuple[int, ...]]]:
    """The cost and the reading of the commonest few of each syllable."""
    starts, entries = TABLES[0]
    found: list[tuple[int, tuple[int, ...]]] = []
    for syllable in sound.syllables:
        first, end = _short(starts, 2 * syllable), _short(starts, 2 * syllable + 2)
        for reading in range(first, min(end, first + most)):
            found.append((entries[_READING_BYTES * reading + 2], (reading,)))
    return found


def words(first: Sound, second: Sound) -> list[tuple[int, tuple[int, ...]]]:
    """The cost and the readings of each word that starts with these two."""
    found = []
    for syllable in first.syllables:
        base = _short(TABLES[0][0], 2 * syllable)
        for size, (starts, entries) in zip((3, 5, 7), TABLES[1:]):
            low, end = _short(starts, 2 * syllable), _short(starts, 2 * syllable + 2)
            high = end
            while low < high:
                middle = (low + high) // 2
                if _short(entries, size * middle) >> 4 < second.low:
                    low = middle + 1
                else:
                    high = middle
            for at in range(size * low, size * end, size):
                head = _short(entries, at) << 8 | entries[at + 2]
                if head >> 12 >= second.high:
                    break
                readings: tuple[int, ...] = (base + (head >> 6 & 63), head >> 12)
                for more in range(at + 3, at + size, 2):
                    readings += (_short(entries, more),)
                found.append((head & 63, readings))
    return found


def text(readings: tuple[int, ...]) -> str:
    return "".join([chr(_short(TABLES[0][1], _READING_BYTES * each)) for each in readings])


def _short(data: bytes, at: int) -> int:
    return data[at] << 8 | data[at + 1]
