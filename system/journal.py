"""Append-only files of JSON objects, one on each line. A torn or damaged line is passed over."""

from typing import TYPE_CHECKING, Iterator

from system import files, jsontext

if TYPE_CHECKING:
    from system.shapes import JsonIn

_BLOCK_BYTES = 4096  # `readline` would ask the file system for one byte at a time.
# No line is written that is longer, but an earlier firmware's may have 1.2 MB.
_MAX_LINE_BYTES = jsontext.MAX_STRING_BYTES
_CUT_STRING_BYTES = 32 * 1024
_CUT = "… [The rest is too long to open here. A backup holds all of it.]"


def append(path: str, *lines: str) -> None:
    """On LittleFS, a power cut leaves all of the lines or none."""
    data = ("\n".join(lines) + "\n").encode()
    size = files.size(path)
    files.claim_growth(path, size, (size or 0) + len(data), is_append=True)

    def write() -> None:
        with open(path, "a+b") as file:
            if file.seek(0, 2):
                file.seek(-1, 2)
                if file.read(1) != b"\n":
                    file.write(b"\n")
            file.write(data)

    files.twice_if_full(write)
    files.announce(path, only_grew=True)


def parse(line: bytes) -> JsonIn | None:
    """A line that is too long for the device gives the start of its strings, and `is_cut`."""
    is_cut = len(line) > _MAX_LINE_BYTES
    if is_cut:
        line = jsontext.shortened(line, _CUT_STRING_BYTES, _CUT)
    try:
        record = jsontext.loads(files.without_bom(line))
    except ValueError:
        return None
    if not isinstance(record, dict):
        return None
    return record | {"is_cut": True} if is_cut else record


def forward(path: str, start: int = 0) -> Iterator[bytes]:
    """Each line from the offset `start` on."""
    partial: list[bytes] = []
    while block := _read(path, start, _BLOCK_BYTES):
        start += len(block)
        lines = block.split(b"\n")
        partial.append(lines[0])
        if len(lines) > 1:
            yield b"".join(partial)
            yield from lines[1:-1]
            partial = [lines[-1]]
    yield b"".join(partial)


def backward(path: str, end: int | None = None) -> Iterator[tuple[int, bytes]]:
    """Each line before the offset `end`, newest first, with the offset where it starts."""
    size = files.size(path) or 0
    end = size if end is None else min(end, size)
    partial: list[bytes] = []
    while end > 0:
        start = max(0, end - _BLOCK_BYTES)
        lines = _read(path, start, end - start).split(b"\n")
        for line in reversed(lines[1:]):
            end -= len(line) + 1
            yield end + 1, b"".join([line] + partial)
            partial = []
        partial.insert(0, lines[0])
        end = start
    yield 0, b"".join(partial)


def _read(path: str, start: int, count: int) -> bytes:
    # Opened for each block, as MicroPython never finishes a generator that its reader abandons.
    if not files.exists(path):
        return b""
    with open(path, "rb") as file:
        file.seek(start)
        return file.read(count)
