"""The index as it is stored: numbered entries in segments, and how far each source has been read.

It only ever grows. When a source changes, its entries lose their owner and it is read again.
"""

import asyncio
import binascii
import re
from array import array
from typing import TYPE_CHECKING

from memory import identity
from memory.search import sources, times
from memory.search.segment import MAX_ENTRIES as SEGMENT_ENTRIES
from memory.search.segment import Segment
from memory.search.terms import speaker_of, terms
from system import files

if TYPE_CHECKING:
    from system.pacing import Pacer

FOLDER = identity.FOLDER + "/index"
MAX_ENTRIES = 60_000  # An owner is 16 bits. The flash is full long before.

# An entry's traits. The bits above these count its terms, in sixteens. drivers/ranking reads them.
ASKS = 1
SPOKEN = 2  # A turn of a dialogue, so those around it are its context.
REPLY = 4  # By the model.
SPECIFIC = 8  # It has a name, a number or a quotation.
DATED = 16
LENGTH_SHIFT = 5
_SPECIFIC = re.compile('[0-9"]|[a-z] [A-Z][A-Za-z]')
_UNREAD = (0, 0, 0)


def checksum(text: str) -> int:
    return binascii.crc32(text.encode()) & 0xFFFF


def traits_of(text: str, words: set[str]) -> int:
    """Its length, and whether it asks, is specific, and says when."""
    traits = min(len(words) // 16, 7) << LENGTH_SHIFT
    traits |= ASKS * ("?" in text or "？" in text) | DATED * times.is_told_by(words)
    return traits | SPECIFIC * bool(_SPECIFIC.search(text[len(speaker_of(text)) :]))


class Index:
    """The index. A source's owner number is that of its first entry plus one: 0 is nobody."""

    def __init__(self) -> None:
        self._empty()

    def _empty(self) -> None:
        self.owners = array("H")
        self.traits = bytearray()
        self.segments = [Segment(_path(0), 0)]
        self.source_of: dict[int, str] = {}
        self.progress: dict[
            str, tuple[int, int, int]
        ] = {}  # Each source's owner, bytes read, and their CRC-32.
        self.disowned = 0
        self.chat_entries = 0
        self._unsaved: set[str] = set()

    def clear(self) -> None:
        self._empty()
        # The first goes first: after a power cut here, `load` then finds none in order.
        for name in _stored():
            files.remove(f"{FOLDER}/{name}")

    async def load(self, present: set[str]) -> None:
        """Leaves out the sources that are no longer present. Raises FormatError."""
        for name in _stored():
            if f"{FOLDER}/{name}" != self.segments[-1].path:
                raise files.FormatError("bad_format", f"{self.segments[-1].path} is missing")
            self.progress.update(self.segments[-1].load(self.owners, self.traits))
            self._open_segment()
            await asyncio.sleep_ms(0)
        self.progress = {key: read for key, read in self.progress.items() if key in present}
        self.source_of = {read[0]: source for source, read in self.progress.items() if read[0]}
        chats = {owner for owner, source in self.source_of.items() if _is_chat(source)}
        for number, owner in enumerate(self.owners):
            if owner not in self.source_of:
                self.owners[number] = 0
                self.disowned += 1
            elif owner in chats:
                self.chat_entries += 1

    def read_so_far(self, source: str) -> tuple[int, int]:
        """How many bytes, and their CRC-32."""
        _, size, crc = self.progress.get(source, _UNREAD)
        return size, crc

    async def add(self, source: str, span: bytes, pacer: Pacer) -> None:
        """Takes the source's next span. A search meanwhile may find its first passages."""
        kind = sources.kind_of(source)
        texts = sources.texts(kind, span)[:SEGMENT_ENTRIES]  # So long a message is packed at once.
        owner, offset, crc = self.progress.get(source, _UNREAD)
        if texts and not self.segments[-1].has_room(len(texts)):
            self._seal()
        if texts and not owner:
            owner = len(self.owners) + 1
            self.source_of[owner] = source
        for text in texts:
            await pacer.rest()
            words, speakers = set(terms(text)), set(terms(speaker_of(text)))
            traits = traits_of(text, words)
            if kind == sources.CHAT:
                traits |= SPOKEN | (REPLY if span.startswith(sources.REPLY_LINE) else 0)
                self.chat_entries += 1
            elif kind == sources.NOTE:  # "milk" is in the shopping note without saying so.
                words.update(terms(sources.stem_of(source)))
            elif speakers:
                traits |= SPOKEN
            place = (owner, traits, checksum(text), offset, len(span))
            self.segments[-1].add(words, speakers, place)
            self.owners.append(owner)
            self.traits.append(traits)
        self.progress[source] = (owner, offset + len(span), binascii.crc32(span, crc))
        self._unsaved.add(source)

    def drop(self, source: str) -> None:
        owner = self.progress.pop(source, _UNREAD)[0]
        self._unsaved.discard(source)
        if not owner:
            return
        del self.source_of[owner]
        owners, count = self.owners, 0
        for number in range(owner - 1, len(owners)):
            if owners[number] == owner:
                owners[number] = 0
                count += 1
        self.disowned += count
        self.chat_entries -= count if _is_chat(source) else 0

    def place(self, number: int) -> tuple[int, ...]:
        """The entry's checksum, and its span's offset and length."""
        segment = next(each for each in reversed(self.segments) if each.first <= number)
        return segment.place(number - segment.first)[2:]

    def _seal(self) -> None:
        files.make_folders(FOLDER)
        self.segments[-1].seal({source: self.progress[source] for source in self._unsaved})
        self._unsaved = set()
        self._open_segment()

    def _open_segment(self) -> None:
        self.segments.append(Segment(_path(len(self.segments)), len(self.owners)))


def _stored() -> list[str]:
    return files.names(FOLDER) if files.exists(FOLDER) else []


def _path(number: int) -> str:
    return f"{FOLDER}/{number:04}.bin"


def _is_chat(source: str) -> bool:
    return sources.kind_of(source) == sources.CHAT
