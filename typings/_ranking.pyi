"""The loops of a search that pass over many entries (drivers/ranking)."""

from array import array
from collections.abc import Callable
from typing import TypeAlias

MOST_TERMS: int
BY_NAMED_SPEAKER: int  # The bit of a mask above those of the terms.
NEAR: int  # How many entries to each side count as near.

# Each entry's owner, traits and mask of terms; each term's weight; and whether the query asks when.
# The arrays are of "H".
_Tables: TypeAlias = tuple[array[int], bytearray, array[int], array[int], bool]
_Postings: TypeAlias = list[tuple[int, bytes | bytearray]]

def record(bucket: bytes | bytearray, size: int, key: bytes, /) -> bytes:
    """What follows `key` in the first `size` bytes. Its first byte starts every record."""

def mark(masks: array[int], postings: _Postings, bit: int, /) -> None:
    """Sets `bit` in the masks of these entries."""

def seeds(
    tables: _Tables,
    rarest_first: list[_Postings],
    count: int,
    budget: int,
    trust: Callable[[int], int],
    /,
) -> list[int]:
    """The `count` trusted entries that match best by themselves, of about `budget` weighed."""

def score(tables: _Tables, number: int, /) -> int:
    """By its own terms, and those around it."""
