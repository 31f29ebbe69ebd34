"""Files in the gzip format, which any computer can open."""

import binascii
import errno
import io
import struct

import deflate

from system import files

_HEAD = "<4sI2s"  # The second is the time of what it holds.
_TAIL = "<II"
_HEAD_BYTES = struct.calcsize(_HEAD)
_TAIL_BYTES = struct.calcsize(_TAIL)
_WINDOW_BITS = 15
_MAX_RATIO = 1032  # The most that the format can do.


def write(path: str, data: bytes, time: int = 0) -> None:
    import _deflate  # Reading needs none of our C.

    head = struct.pack(_HEAD, b"\x1f\x8b\x08\x00", time, b"\x00\xff")
    tail = struct.pack(_TAIL, binascii.crc32(data), len(data))
    files.write_atomic(path, head + _deflate.compress(data) + tail)


def read(path: str, through: int | None = None) -> bytes:
    """All of it, or else, unchecked, up to the end of the line at the offset `through`.

    A damaged file is an OSError.
    """
    with open(path, "rb") as file:
        stored = file.read(file.seek(0, 2) - file.seek(0))
    try:
        checksum, size = struct.unpack(_TAIL, stored[-_TAIL_BYTES:])
        source = io.BytesIO(stored)
        source.seek(_HEAD_BYTES)
        stream = deflate.DeflateIO(source, deflate.RAW, _WINDOW_BITS)
        if through is not None:
            return stream.read(through) + stream.readline()
        data = stream.read(size) if size <= _MAX_RATIO * len(stored) else b""
        if (binascii.crc32(data), len(data)) == (checksum, size):
            return data
    except (EOFError, ValueError):
        pass
    raise OSError(errno.EINVAL)


def time_of(path: str) -> int:
    with open(path, "rb") as file:
        return int.from_bytes(file.read(8)[4:], "little")
