"""Packs: compressed files of conversations' records, each on the flash or on the card.

A pack is a row of runs. A run is a heading line, and then some whole lines of one conversation.
Erasing a run turns it into blank lines, so no offset in a pack ever changes.
"""

import binascii
import os
from typing import IO, Callable, Iterator

from memory.archive import gzip
from system import files, journal
from system.stored import Stored

FOLDER = "/flash/chats/packs"
CARD_FOLDER = "/sdcard/chats"
LEDGER = Stored(FOLDER + "/ledger.json", version=1)
SUFFIX = ".gz"
INDEX_SUFFIX = ".idx"
PACK_BYTES = 42 * 1024  # Before it is compressed. Its last line starts within these.
GROUP = 16  # Packs that share an index, and a folder on the card.
STAMP_BYTES = 6
MAX_HEADING_BYTES = 72
_TOKEN_BYTES = 4
_GONE = b"\xff\xff"
_HEADING = b'{"conversation":'


def heading(id: int, start: int, length: int) -> bytes:
    """`start` is the run's offset in its conversation."""
    return _HEADING + f'{id},"start":{start},"length":{length}}}\n'.encode()


def runs_in(data: bytes) -> Iterator[tuple[int, int, int, int]]:
    """For each run: its conversation, its start there, and its offset and length in the pack."""
    at = data.find(_HEADING)
    while at >= 0 and (offset := data.find(b"\n", at) + 1):
        run = journal.parse(data[at:offset])
        if not run or len(run) != 3:
            return
        yield run["conversation"], run["start"], offset, run["length"]
        at = data.find(_HEADING, offset + run["length"])


def blanked(data: bytes, is_doomed: Callable[[int], bool]) -> bytes:
    """Without the runs of those conversations."""
    kept = bytearray(data)
    for id, start, offset, length in runs_in(data):
        if is_doomed(id):
            first = offset - len(heading(id, start, length))
            kept[first : offset + length] = b"\n" * (offset + length - first)
    return bytes(kept)


def number_of(name: str) -> int:
    return int(name.partition("-")[0])


def flash_path(name: str) -> str:
    return f"{FOLDER}/{name}"


def card_path(name: str) -> str:
    return f"{CARD_FOLDER}/{number_of(name) // GROUP}/{name}"


def locate(name: str) -> str:
    """A copy on the flash always counts before one on the card, which may be stale or torn."""
    return flash_path(name) if files.exists(flash_path(name)) else card_path(name)


def opened(name: str) -> IO[bytes]:
    """The file that `locate` names, found with one look less."""
    try:
        return open(flash_path(name), "rb")
    except OSError:
        return open(card_path(name), "rb")


def is_there(path: str) -> bool:
    """Whether it exists, and is not on a card that is out."""
    try:
        return files.exists(path)
    except OSError:
        return False


def on_flash(suffix: str) -> list[str]:
    """Oldest first."""
    names = files.names(FOLDER) if files.exists(FOLDER) else []
    return [name for name in names if name.endswith(suffix) and name.partition("-")[0].isdigit()]


class Ledger:
    """The list of packs, by number. Each has a stamp: a random token, and a count of its changes.

    The token is in the pack's name, as a card may hold another device's packs too.
    """

    def __init__(self) -> None:
        record = LEDGER.load()
        self.stamps = binascii.unhexlify(record.get("stamps", ""))
        self.copied: int = record.get("copied", 0)  # Packs below this may have a copy on the card.

    @property
    def count(self) -> int:
        return len(self.stamps) // STAMP_BYTES

    def name(self, number: int, suffix: str = SUFFIX) -> str:
        return _name(number, self._stamp(number)[:_TOKEN_BYTES], suffix)

    def next_name(self) -> str:
        return _name(self.count, os.urandom(_TOKEN_BYTES), SUFFIX)

    def is_gone(self, number: int) -> bool:
        """Whether all that it held has been erased."""
        return self._stamp(number).endswith(_GONE)

    def add(self, name: str) -> None:
        missing = (bytes(_TOKEN_BYTES) + _GONE) * (number_of(name) - self.count)
        token = binascii.unhexlify(name[: -len(SUFFIX)].partition("-")[2])
        self._save(self.stamps + missing + token + b"\0\1", self.copied)

    def note_change(self, number: int, is_gone: bool) -> None:
        if number < self.count:
            changes = int.from_bytes(self._stamp(number)[_TOKEN_BYTES:], "big") % 0xFFFE + 1
            end = (number + 1) * STAMP_BYTES
            mark = _GONE if is_gone else changes.to_bytes(2, "big")
            self._save(self.stamps[: end - 2] + mark + self.stamps[end:], self.copied)

    def note_copy(self, number: int) -> None:
        if number >= self.copied:
            self._save(self.stamps, number + 1)

    def _stamp(self, number: int) -> bytes:
        return self.stamps[number * STAMP_BYTES : (number + 1) * STAMP_BYTES]

    def _save(self, stamps: bytes, copied: int) -> None:
        LEDGER.save({"stamps": binascii.hexlify(stamps).decode(), "copied": copied})
        self.stamps, self.copied = stamps, copied


def _name(number: int, token: bytes, suffix: str) -> str:
    return f"{number:05}-{binascii.hexlify(token).decode()}{suffix}"


def read(name: str, through: int | None = None) -> bytes:
    return gzip.read(locate(name), through)
