"""One calendar's events on the flash: a line of JSON for the whole, and then one for each event."""

import binascii
import json
from typing import TYPE_CHECKING, Iterator

from firmware.features.calendar.declared import EVENTS
from firmware.features.calendar.event import Event, day_mark, touches
from system import files, journal, jsontext
from system.pacing import Pacer

if TYPE_CHECKING:
    from firmware.features.calendar.digest import Head

_LINES_AT_ONCE = 32


class Shelf:
    def __init__(self, id: str) -> None:
        self.path = f"{EVENTS.path}/{id}{EVENTS.ending}"
        self._checksum: int | None = None
        self.head: Head | None = None  # None if there are no events that can be read.
        record = journal.parse(next(journal.forward(self.path)))
        if record and record.get("version") == EVENTS.version:
            self.head, self._checksum = record["head"], record["checksum"]

    async def draft(self, head: Head, lines: list[bytes]) -> int | None:
        """Writes the next version beside this one, for `adopt`. None if it is no different."""
        pacer, size = Pacer(), 0
        checksum = binascii.crc32(json.dumps(sorted(head.items())).encode()) >> 3
        for line in lines:  # In any order, as some servers shuffle them.
            checksum = (checksum + (binascii.crc32(line) >> 3)) & 0x1FFFFFFF
            size += len(line) + 1
            await pacer.rest()
        if checksum == self._checksum:
            return None
        block = jsontext.dumps({"version": EVENTS.version, "head": head, "checksum": checksum})
        files.require_room(size + len(block))
        files.make_folders(EVENTS.path)
        with open(files.temporary(self.path), "wb") as file:
            file.write(block.encode())
            for line in lines:
                file.write(b"\n" + line)
                await pacer.rest()
        return checksum

    def adopt(self, head: Head, checksum: int) -> None:
        files.replace(files.temporary(self.path), self.path)
        self.head, self._checksum = head, checksum

    def events(self, first: int, last: int) -> Iterator[Event | None]:
        """Those that may touch these days. None is a chance to rest."""
        marks = day_mark(first), day_mark(last)
        for index, line in enumerate(journal.forward(self.path)):
            if index and touches(line, *marks):
                yield Event.from_line(line)
            elif not index % _LINES_AT_ONCE:
                yield None
