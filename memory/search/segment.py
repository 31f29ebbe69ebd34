"""Up to 255 entries of the index. It grows in RAM, and is then sealed into a file for good.

Terms are hashed into buckets. A bucket is a run of records: 0xFF, three bytes of the hash, then a
byte for each entry that has the term. No other byte is 0xFF, so a look-up is a search for bytes.
"""

import binascii
import json
import struct
from array import array
from typing import TYPE_CHECKING, Iterable

import _ranking

from system import files

if TYPE_CHECKING:
    # Each segment's first entry, and the entries counted from there, newest first.
    Postings = list[tuple[int, bytes | bytearray]]

FORMAT = 3  # Raise it when terms are made in another way, too.
MAX_ENTRIES = 255
_MAX_BUCKET_BYTES = 24 * 1024  # Of all together; long entries fill a segment sooner.
_BUCKETS = 64
_MARK = b"\xff"
_SPEAKER_BIT = 0x40
_HEAD = "<4sHHII"  # Magic, format, entries, bytes of progress, and the CRC-32 of all that follows.
_MAGIC = b"tcix"
_PLACE = "<HBHII"  # Owner, traits, the text's checksum, and its span's offset and length.
_HEAD_BYTES = struct.calcsize(_HEAD)
_PLACE_BYTES = struct.calcsize(_PLACE)


class Key:
    """A term, as a segment stores it: among an entry's words, or as the name of its speaker."""

    def __init__(self, term: str) -> None:
        digest = binascii.crc32(term.encode())
        self.bucket = (digest >> 24) % _BUCKETS
        self.word = _MARK + (digest & 0x7F7F3F).to_bytes(3, "big")
        self.speaker = _MARK + (digest & 0x7F7F3F | _SPEAKER_BIT).to_bytes(3, "big")


class Lookup:
    """What the segments hold of some terms."""

    def __init__(self, terms: list[str]) -> None:
        self.keys = [Key(term) for term in terms]
        self.words: list[Postings] = [[] for _ in terms]
        self.speakers: Postings = []  # The entries whose speaker is any of the terms.
        self.buffer = bytearray()  # Serves every read, so that a search leaves little garbage.

    def gather(self, at: int, first: int, bucket: bytes | bytearray, size: int) -> None:
        key = self.keys[at]
        if holders := _ranking.record(bucket, size, key.word):
            self.words[at].append((first, holders))
            if spoken := _ranking.record(bucket, size, key.speaker):
                self.speakers.append((first, spoken))


class Segment:
    def __init__(self, path: str, first: int) -> None:
        self.path = path
        self.first = first  # The number, in the whole index, of its first entry.
        self.count = 0
        self._places = bytearray()
        self._buckets = [b""] * _BUCKETS  # Empty once sealed.
        self._bucket_bytes = 0
        self._bounds = array("I")  # Where each bucket starts in the file.

    def has_room(self, entries: int) -> bool:
        return self.count + entries <= MAX_ENTRIES and self._bucket_bytes < _MAX_BUCKET_BYTES

    def add(self, words: Iterable[str], speakers: Iterable[str], place: tuple[int, ...]) -> None:
        entry = bytes((self.count,))
        for word in words:
            key = Key(word)
            self._post(key.bucket, key.word, entry)
        for speaker in speakers:
            key = Key(speaker)
            self._post(key.bucket, key.speaker, entry)
        self._places.extend(struct.pack(_PLACE, *place))
        self.count += 1

    def look_up(self, lookup: Lookup) -> None:
        if self._buckets:
            for at, key in enumerate(lookup.keys):
                bucket = self._buckets[key.bucket]
                lookup.gather(at, self.first, bucket, len(bucket))
            return
        with open(self.path, "rb") as file:
            for at in range(len(lookup.keys)):
                index = lookup.keys[at].bucket
                size = self._bounds[index + 1] - file.seek(self._bounds[index])
                if size > len(lookup.buffer):
                    lookup.buffer = bytearray(2 * size)
                file.readinto(lookup.buffer, size)  # type: ignore[call-arg]
                lookup.gather(at, self.first, lookup.buffer, size)

    def place(self, entry: int) -> tuple[int, ...]:
        if self._buckets:
            return struct.unpack_from(_PLACE, self._places, entry * _PLACE_BYTES)
        with open(self.path, "rb") as file:
            file.seek(_HEAD_BYTES + entry * _PLACE_BYTES)
            return struct.unpack(_PLACE, file.read(_PLACE_BYTES))

    def seal(self, progress: dict[str, tuple[int, int, int]]) -> None:
        """`progress` says how far each file had been read, so one atomic write holds both."""
        noted = json.dumps(progress, separators=(",", ":")).encode()
        bounds = array("I", [_HEAD_BYTES + len(self._places) + len(noted) + 4 * (_BUCKETS + 1)])
        for bucket in self._buckets:
            bounds.append(bounds[-1] + len(bucket))
        body = b"".join([bytes(self._places), noted, bytes(bounds)] + self._buckets)
        head = struct.pack(_HEAD, _MAGIC, FORMAT, self.count, len(noted), binascii.crc32(body))
        files.write_atomic(self.path, head + body)
        self._bounds, self._buckets, self._places = bounds, [], bytearray()

    def load(self, owners: array[int], traits: bytearray) -> dict[str, tuple[int, int, int]]:
        """Extends the two tables by its entries, and returns the progress. Raises FormatError."""
        with open(self.path, "rb") as file:
            head, body = file.read(_HEAD_BYTES), file.read()
        if not body:
            raise files.FormatError("bad_format", f"{self.path} is cut short")
        magic, version, self.count, noted_bytes, checksum = struct.unpack(_HEAD, head)
        if (magic, checksum) != (_MAGIC, binascii.crc32(body)):
            raise files.FormatError("bad_format", f"{self.path} is damaged")
        if version != FORMAT:
            raise files.FormatError("other_format", "it is from another firmware")
        noted_at = self.count * _PLACE_BYTES
        for at in range(0, noted_at, _PLACE_BYTES):
            owners.append(body[at] | body[at + 1] << 8)
            traits.append(body[at + 2])
        bounds_at = noted_at + noted_bytes
        self._bounds = array("I", body[bounds_at : bounds_at + 4 * (_BUCKETS + 1)])
        self._buckets = []
        progress: dict[str, tuple[int, int, int]] = json.loads(body[noted_at:bounds_at])
        return progress

    def _post(self, index: int, key: bytes, entry: bytes) -> None:
        old = self._buckets[index]
        at = old.find(key) + len(key)
        new = old + key + entry if at < len(key) else old[:at] + entry + old[at:]
        self._buckets[index] = new
        self._bucket_bytes += len(new) - len(old)
