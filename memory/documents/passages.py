"""Cuts a document's text into passages, each within one page and under one heading."""

import binascii
import struct
from typing import IO

from memory.documents import plain
from system import text
from system.card_paths import extension

PASSAGE_BYTES = 700
# A passage's offset, line, page, the offset of its heading or -1, its length and its checksum.
PLACE = "<IIIiHH"
PLACE_BYTES = struct.calcsize(PLACE)
_MAX_HEADING_BYTES = 100
_GAPS = (b"\n\n", b"\n", b". ", "。".encode(), b" ")
_WITH_HEADINGS = ("md", "markdown", "html", "htm", "docx")
_FENCE = b"```"


class Cutter:
    """Reads on from a `position`: an offset, its line, page and heading, and the fences so far."""

    def __init__(self, path: str, file: IO[bytes], position: list[int]) -> None:
        self.position = position
        self.crc = 0  # Of all that it has read.
        self._file = file
        self._has_headings = extension(path) in _WITH_HEADINGS
        self.heading = heading_at(file, position[3])

    def cut(self) -> tuple[str, bytes] | None:
        """The next passage, which may be empty, and its PLACE. Raises Unreadable."""
        offset, line, page, heading, fences = self.position
        self._file.seek(offset)
        raw = self._file.read(PASSAGE_BYTES + 1)
        if not raw:
            return None
        data = raw.replace(b"\r\n", b" \n").replace(b"\r", b"\n")  # Of the same length.
        data = data[: self._end_of(data)]
        raw = raw[: len(data)]
        if self._has_headings and not fences % 2 and (title := _heading(data)):
            heading, self.heading = offset, title
        place = struct.pack(PLACE, offset, line, page, heading, len(raw), checksum(raw))
        self.crc = binascii.crc32(raw, self.crc)
        line, page = line + data.count(b"\n"), page + data.count(b"\f")
        self.position = [offset + len(raw), line, page, heading, fences + data.count(_FENCE)]
        try:
            if b"\0" not in raw:
                raw.decode()
                return shown(raw), place
        except UnicodeError:
            pass
        raise plain.not_utf8()

    def _end_of(self, data: bytes) -> int:
        end = data.find(b"\f", 0, PASSAGE_BYTES) + 1
        if self._has_headings:
            end = data.find(b"\n#", 0, end or PASSAGE_BYTES) + 1 or end
        if end or len(data) <= PASSAGE_BYTES:
            return end or len(data)
        for gap in _GAPS:
            if (at := data.rfind(gap, PASSAGE_BYTES // 2, PASSAGE_BYTES)) > 0:
                return at + len(gap)
        return text.boundary(data, PASSAGE_BYTES) or PASSAGE_BYTES


def checksum(raw: bytes) -> int:
    return binascii.crc32(raw) & 0xFFFF


def shown(raw: bytes) -> str:
    """Without the line that numbers a PDF's page."""
    raw = raw.partition(b"\n")[2] if raw.startswith(b"[Page ") else raw
    return text.decode(raw.replace(b"\r\n", b"\n")).strip()


def heading_at(file: IO[bytes], offset: int) -> str:
    if offset < 0:
        return ""
    file.seek(offset)
    return _heading(file.read(_MAX_HEADING_BYTES + 1).replace(b"\r", b"\n"))


def _heading(data: bytes) -> str:
    line = data[: text.boundary(data, _MAX_HEADING_BYTES)].partition(b"\n")[0]
    is_heading = line.startswith(b"#") and line.lstrip(b"#")[:1].isspace()
    return text.decode(line.strip(b"# \t")) if is_heading else ""
