"""A run: a file that leads from a term to the passages that have it, in some parts of documents.

Terms are hashed into buckets. A bucket is a row of records: 0xFF, three bytes of the hash, a
part's tag, then a byte for each passage. No other byte is 0xFF, so a look-up is a search for
bytes, and runs are merged by joining their buckets. Each bucket's place and CRC-32 end the file.
"""

import binascii
import re
import struct
from typing import IO, Callable

from memory.search.terms import terms
from system import files
from system.pacing import Pacer

BUCKETS = 512
TAG_BYTES = 3
MARK = b"\xff"
_KEY_BYTES = 4
_ROW = "<III"
_ROW_BYTES = struct.calcsize(_ROW)
_PIECE_LETTERS = 48
_CODE = re.compile("[(]?([a-z][a-z]?)[-.]?0*([0-9]+)[^a-z0-9]*$")


def code_terms(word: str) -> list[str]:
    """A display's F.04 is a person's F4, and a manual's F-04."""
    code = _CODE.match(word) if len(word) < 12 else None
    return [code.group(1) + code.group(2)] if code else []


def tag_of(part: int) -> bytes:
    return bytes((part >> 14 & 0x7F, part >> 7 & 0x7F, part & 0x7F))


def key_of(term: str) -> tuple[int, bytes]:
    """Its bucket, and how its records start."""
    digest = binascii.crc32(term.encode())
    return digest >> 23, MARK + (digest & 0x7F7F7F).to_bytes(3, "big")


class Words:
    """The words of one part. Each is made into terms once, however often it stands there."""

    def __init__(self) -> None:
        self.count = 0  # Of different ones.
        # Many small ones, as a miss in a dict that is nearly full tries most of its keys.
        self._tables: list[dict[str, bytes]] = [{} for _ in range(256)]

    def add(self, said: str, passage: int) -> None:
        entry, tables = bytes((passage,)), self._tables
        for word in said.lower().split():
            table = tables[hash(word) & 0xFF]
            holders = table.get(word)
            if not holders:
                table[word] = entry
                self.count += 1 + len(word) // 2 if len(word) > _PIECE_LETTERS else 1
            elif holders[-1] != passage:
                table[word] = holders + entry

    async def buckets(self, tag: bytes, pacer: Pacer) -> list[bytes]:
        buckets = [b""] * BUCKETS
        while self._tables:
            for word, holders in self._tables.pop().items():
                for start in range(0, len(word), _PIECE_LETTERS):  # Chinese has no spaces.
                    piece = word[start : start + _PIECE_LETTERS + 1]
                    found = terms(piece)
                    if not piece.isalpha():
                        found += {c for t in found + [piece] for c in code_terms(t)} - set(found)
                    for term in found:
                        index, key = key_of(term)
                        before, _, after = buckets[index].partition(key + tag)
                        buckets[index] = before + key + tag + holders + after
                    await pacer.rest()
        return buckets


async def write(file: IO[bytes], bucket_at: Callable[[int], bytes], pacer: Pacer) -> int:
    """Gives the run's size."""
    table, size = bytearray(), 0
    for index in range(BUCKETS):
        bucket = bucket_at(index)
        table.extend(struct.pack(_ROW, size, len(bucket), binascii.crc32(bucket)))
        size += file.write(bucket)
        await pacer.rest()
    return size + file.write(table)


def read(file: IO[bytes], run_bytes: int, index: int) -> bytes:
    """One bucket. Raises FormatError."""
    file.seek(run_bytes - (BUCKETS - index) * _ROW_BYTES)
    row = file.read(_ROW_BYTES)
    if len(row) == _ROW_BYTES:
        start, size, crc = struct.unpack(_ROW, row)
        if start + size <= run_bytes:
            file.seek(start)
            bucket = file.read(size)
            if binascii.crc32(bucket) == crc:
                return bucket
    raise damaged()


def damaged() -> files.FormatError:
    return files.FormatError("bad_format", "The index of the documents is damaged.")


def without(bucket: bytes, tags: set[bytes]) -> bytes:
    at = _KEY_BYTES - 1
    return MARK.join([each for each in bucket.split(MARK) if each[at : at + TAG_BYTES] not in tags])
