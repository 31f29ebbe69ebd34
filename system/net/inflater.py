"""A body in gzip or deflate, inflated as it arrives."""

import io
from typing import Awaitable, Callable

import deflate

from system.net.errors import NetError

PIECE_BYTES = 2048
# DeflateIO cannot wait for input, so it gets a lead that even a flush after each byte fits in.
_LEAD_BYTES = 8 * PIECE_BYTES
MAX_MEMBERS = 64  # Each takes a new window, however little it holds.
_WINDOW_BITS = 15
_GZIP = b"\x1f\x8b"


class Inflater:
    """It inflates only what is read, so its reader's limit is the bound against a bomb."""

    def __init__(self, read: Callable[[], Awaitable[bytes]]) -> None:
        self._read = read
        self._input = io.BytesIO()
        self._size = 0
        self._has_all = False
        self._members = 0
        self._member: deflate.DeflateIO | None = None

    async def read(self) -> bytes:
        """The next piece; empty at the end."""
        await self._fill()
        try:
            if self._member and (piece := self._member.read(PIECE_BYTES)):
                return piece
            at = self._input.tell()
            start = self._input.read(2)
            self._input.seek(at)
            if not start or (self._member and start != _GZIP):  # Only gzip may have more members.
                return b""
            self._members += 1
            if self._members > MAX_MEMBERS:
                raise NetError("too_large", f"The answer has over {MAX_MEMBERS} gzip members.")
            self._member = deflate.DeflateIO(self._input, _format(start), _WINDOW_BITS)
            return self._member.read(PIECE_BYTES)
        except (OSError, EOFError):
            raise NetError("protocol", "The answer's compressed body is damaged or cut short.")

    async def _fill(self) -> None:
        """A BytesIO cannot shrink, so what is unread is put at its end."""
        if self._has_all or self._size - self._input.tell() >= _LEAD_BYTES:
            return
        unread = self._input.read()
        while len(unread) < 2 * _LEAD_BYTES and not self._has_all:
            piece = await self._read()
            unread, self._has_all = unread + piece, not piece
        self._size = max(self._size, len(unread))
        self._input.seek(self._size - len(unread))
        self._input.write(unread)
        self._input.seek(self._size - len(unread))


def _format(start: bytes) -> int:
    """Servers send "deflate" both with zlib's header and without."""
    is_zlib = start[0] & 0x0F == 8 and int.from_bytes(start, "big") % 31 == 0
    return deflate.AUTO if is_zlib or start == _GZIP else deflate.RAW
