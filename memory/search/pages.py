"""The index of a group of packs: for each term, the pages that have it.

A page is the lines that start within one stretch of a pack, so its number says where it is. Terms
are hashed into buckets. A bucket is a run of records: 0xFF, two bytes of the hash, then a byte for
each page. No other byte is 0xFF, so a look-up is a search for bytes.
"""

import binascii
import struct
from array import array
from typing import IO

import _ranking

from memory.archive.packs import GROUP, PACK_BYTES, STAMP_BYTES
from memory.search.segment import FORMAT
from system import files

PAGES_PER_PACK = 255 // GROUP
PAGE_BYTES = -(-PACK_BYTES // PAGES_PER_PACK)
NO_STAMPS = bytes(GROUP * STAMP_BYTES)
_BUCKETS = 256
_MARK = b"\xff"
_KEY_BYTES = 3
_HEAD = f"<4sHI{len(NO_STAMPS)}s"  # Magic, format, the CRC-32 of the rest, and the packs' stamps.
_MAGIC = b"tcpx"
_HEAD_BYTES = struct.calcsize(_HEAD)
_BODY_AT = _HEAD_BYTES + 4 * (_BUCKETS + 1)  # After where each bucket starts.


class PageKey:
    """A term as it is stored: in the user's words, or in the model's."""

    def __init__(self, term: str) -> None:
        digest = binascii.crc32(term.encode())
        self.bucket = digest & 0xFF
        high, low = (digest >> 8 & 0xFFF) % 255, digest >> 20 & 0x7F
        self.told = bytes((0xFF, high, low % 127))
        self.replied = bytes((0xFF, high, low % 127 | 0x80))


def read_head(file: IO[bytes]) -> tuple[bytes, bytes]:
    """The stamps of the packs as they were indexed, and the bounds that `pages_with` needs."""
    head = file.read(_BODY_AT)
    if len(head) == _BODY_AT:
        magic, version, _, stamps = struct.unpack_from(_HEAD, head)
        if (magic, version) == (_MAGIC, FORMAT):
            return stamps, head
    return NO_STAMPS, b""


def pages_with(file: IO[bytes], head: bytes, key: PageKey, only_told: bool) -> bytes:
    """A page may be there twice."""
    start, end = struct.unpack_from("<II", head, _HEAD_BYTES + 4 * key.bucket)
    file.seek(start)
    bucket = file.read(min(end - start, 0xFFFF)) if start < end else b""
    told = _ranking.record(bucket, len(bucket), key.told)
    return told if only_told else told + _ranking.record(bucket, len(bucket), key.replied)


class PageTable:
    """A whole index in RAM, while it is being changed. One that is damaged starts empty."""

    def __init__(self, stored: bytes) -> None:
        self.stamps = NO_STAMPS
        self._buckets = [b""] * _BUCKETS
        if len(stored) < _BODY_AT:
            return
        magic, version, checksum, stamps = struct.unpack_from(_HEAD, stored)
        body = memoryview(stored)[_HEAD_BYTES:]
        if (magic, version, checksum) == (_MAGIC, FORMAT, binascii.crc32(body)):
            bounds = array("I", stored[_HEAD_BYTES:_BODY_AT])
            self.stamps = stamps
            self._buckets = [stored[bounds[at] : bounds[at + 1]] for at in range(_BUCKETS)]

    def add(self, term: str, page: int, is_reply: bool) -> None:
        key = PageKey(term)
        mark, old = key.replied if is_reply else key.told, self._buckets[key.bucket]
        at = old.find(mark) + _KEY_BYTES
        new = bytes((page,))
        self._buckets[key.bucket] = (
            old + mark + new if at < _KEY_BYTES else old[:at] + new + old[at:]
        )

    def drop(self, slot: int) -> None:
        """Forgets the pages of the group's pack number `slot`."""
        for at, bucket in enumerate(self._buckets):
            kept = []
            for record in bucket.split(_MARK)[1:]:
                pages = [page for page in record[2:] if page // PAGES_PER_PACK != slot]
                if pages:
                    kept.append(_MARK + record[:2] + bytes(pages))
            self._buckets[at] = b"".join(kept)

    def stamp(self, slot: int, stamp: bytes) -> None:
        at = slot * STAMP_BYTES
        self.stamps = self.stamps[:at] + stamp + self.stamps[at + STAMP_BYTES :]

    def save(self, path: str) -> None:
        bounds = array("I", [_BODY_AT])
        for bucket in self._buckets:
            bounds.append(bounds[-1] + len(bucket))
        body = b"".join([bytes(bounds)] + self._buckets)
        head = struct.pack(_HEAD, _MAGIC, FORMAT, binascii.crc32(body), self.stamps)
        files.write_atomic(path, head + body)
