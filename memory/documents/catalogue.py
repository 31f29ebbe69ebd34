"""What the index on the card holds. A new file records each change, and then the old ones go."""

import binascii
import errno
import json
import os
from typing import IO, TYPE_CHECKING, Any

from memory.documents import runs
from memory.documents.folder import INDEX
from memory.search.segment import FORMAT as TERMS_FORMAT
from system import files
from system.errors import Failure

if TYPE_CHECKING:
    from typing import ContextManager

    from system.card import Card
    from system.pacing import Pacer

VERSION = 1
_SUFFIX = ".cat"


class Document:
    def __init__(self, path: str) -> None:
        self.path = path
        self.names = ""  # The terms of its path, between spaces.
        self.stamp = ""  # Of the file, once all of it is indexed or it has a `problem`.
        self.problem = ""
        self.text = ""  # The file that has its text.
        # Of up to 255 passages each: its number, their count, the CRC-32 of their text, and the
        # Cutter's position after them. The file NUMBER.pla has their places.
        self.parts: list[list[int]] = []


class Catalogue:
    """The catalogue of one card, for as long as that stays in the slot."""

    def __init__(self, card: Card) -> None:
        self.documents: dict[str, Document] = {}
        self.runs: list[list[int]] = []  # Oldest first: its number, its size, then its parts.
        # As of the last save: every part, where each tag stands among them, and their passages.
        self.parts: list[tuple[Document, list[int]]] = []
        self.slots: dict[bytes, int] = {}
        self.passages = 0
        self.is_closed = False
        self._card = card
        self._last_number = 0

    async def load(self, pacer: Pacer) -> None:
        """The newest that is whole. With none, or one of another firmware, it stays empty."""
        names = os.listdir(INDEX) if files.exists(INDEX) else []
        for name in sorted([name for name in names if name.endswith(_SUFFIX)], reverse=True):
            with open(f"{INDEX}/{name}", "rb") as file:
                crc, body = file.readline(), file.read()
            if crc == _crc_line(body):
                head, *lines = body.split(b"\n")
                stored: dict[str, Any] = json.loads(head)
                if (stored["version"], stored.get("terms")) == (VERSION, TERMS_FORMAT):
                    self.runs, self._last_number = stored["runs"], stored["last_number"]
                    for line in lines:
                        document = Document("")
                        for key, value in json.loads(line).items():
                            setattr(document, key, value)
                        self.documents[document.path] = document
                        await pacer.rest()
                break
        await self._settle(pacer)

    def new_number(self) -> int:
        self._last_number += 1
        return self._last_number

    def creating(self, number: int, suffix: str) -> ContextManager[IO[bytes]]:
        self._require_card()
        files.make_folders(INDEX)
        return self._card.creating(path_of(number, suffix))

    async def save(self, pacer: Pacer) -> None:
        live = {part[0] for document in self.documents.values() for part in document.parts}
        self.runs = [run for run in self.runs if any(part in live for part in run[2:])]
        head = {"version": VERSION, "terms": TERMS_FORMAT, "runs": self.runs}
        lines = [json.dumps(dict(head, last_number=self.new_number()))]
        for document in self.documents.values():
            lines.append(json.dumps(document.__dict__))
            await pacer.rest()
        if self.documents:
            body = "\n".join(lines).encode()
            with self.creating(self._last_number, _SUFFIX) as file:
                file.write(_crc_line(body) + body)
        await self._settle(pacer)

    async def _settle(self, pacer: Pacer) -> None:
        """Removes each file that it does not name, such as what a power cut left."""
        parts: list[tuple[Document, list[int]]] = []
        slots = {}
        kept = {path_of(self._last_number, _SUFFIX)} | {path_of(r[0], ".run") for r in self.runs}
        for document in self.documents.values():
            kept.add(document.text)
            for part in document.parts:
                slots[runs.tag_of(part[0])] = len(parts)
                parts.append((document, part))
                kept.add(path_of(part[0], ".pla"))
                await pacer.rest()
        self.parts, self.slots, self.passages = parts, slots, sum([part[1] for _, part in parts])
        unwanted = []
        for name, is_folder, _ in self._card.entries(INDEX) if files.exists(INDEX) else ():
            if not is_folder and f"{INDEX}/{name.lower()}" not in kept:
                unwanted.append(f"{INDEX}/{name}")
            await pacer.rest()
        # An older catalogue goes before the files that it names.
        for path in sorted(unwanted, key=lambda path: not path.endswith(_SUFFIX)):
            self._require_card()
            os.remove(path)
            await pacer.rest()

    def _require_card(self) -> None:
        """Nothing that is known of one card may be written to the next."""
        self._card.check()
        if self.is_closed:
            raise Failure("card_removed", "The SD card was removed.")


def path_of(number: int, suffix: str) -> str:
    return f"{INDEX}/{number:08}{suffix}"


def _crc_line(body: bytes) -> bytes:
    return f"{binascii.crc32(body):08x}\n".encode()


def open_stored(number: int, suffix: str) -> IO[bytes]:
    """Raises FormatError if it is missing."""
    try:
        return open(path_of(number, suffix), "rb")
    except OSError as error:
        raise runs.damaged() if error.errno == errno.ENOENT else error
