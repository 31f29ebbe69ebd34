"""Reads a ZIP archive that nobody has vouched for, a block at a time."""

import binascii
import errno
import struct
from typing import IO, Any, Iterator

import deflate

from system.errors import Failure

_END, _END_FIELDS = b"PK\x05\x06", "<10sHII"
_MEMBER, _MEMBER_FIELDS = b"PK\x01\x02", "<8sHH4sIIIHHH6sHI"
_LOCAL_FIELDS = "<26sHH"
_MAX_END_BYTES = 22 + 0xFFFF  # With its comment.
_STORED, _DEFLATED, _ENCRYPTED = 0, 8, 1
_TYPE_BITS, _SYMLINK = 0xF000, 0xA000


class Member:
    def __init__(self, file: IO[bytes], at: int) -> None:
        start, flags, self._method, _, self._crc, _, self.size, *rest = _unpack(
            _MEMBER_FIELDS, file, at
        )
        name_bytes, extra_bytes, comment_bytes, _, mode, self._offset = rest
        if not start.startswith(_MEMBER):
            raise _damaged()
        self.name = file.read(name_bytes)
        self.next = file.tell() + extra_bytes + comment_bytes
        self.is_plain = self._method in (_STORED, _DEFLATED) and not flags & _ENCRYPTED
        self.is_link = mode & _TYPE_BITS == _SYMLINK

    def blocks(self, file: IO[bytes], block_bytes: int) -> Iterator[bytes]:
        """No more than it says that it holds, whatever it inflates to. The last may raise."""
        _, name_bytes, extra_bytes = _unpack(_LOCAL_FIELDS, file, self._offset)
        file.seek(name_bytes + extra_bytes, 1)
        stream: Any = file
        if self._method == _DEFLATED:
            stream = deflate.DeflateIO(stream, deflate.RAW, 15)
        crc, left = 0, self.size
        while left:
            try:
                block = stream.read(min(block_bytes, left))
            except (OSError, EOFError) as error:
                raise error if error.args[:1] == (errno.EIO,) else _damaged()
            if not block:
                raise _damaged()
            crc, left = binascii.crc32(block, crc), left - len(block)
            yield block
        if crc != self._crc:
            raise _damaged()


def members(file: IO[bytes], most: int) -> Iterator[Member]:
    for tail_bytes in (256, _MAX_END_BYTES):  # Few have a comment, and reading takes time.
        start = file.seek(max(0, file.seek(0, 2) - tail_bytes))
        if (found := file.read().rfind(_END)) >= 0:
            break
    _, count, _, at = _unpack(_END_FIELDS, file, -1 if found < 0 else start + found)
    if count > most:
        raise Failure("too_large", f"the archive has over {most} members.")
    for _ in range(count):
        member = Member(file, at)
        at = member.next
        yield member


def _unpack(fields: str, file: IO[bytes], at: int) -> tuple[Any, ...]:
    size = struct.calcsize(fields)
    if not 0 <= at <= file.seek(0, 2) - size:
        raise _damaged()
    file.seek(at)
    return struct.unpack(fields, file.read(size))


def _damaged() -> Failure:
    return Failure("bad_archive", "it is damaged or cut short.")
