"""One client's socket as Microdot's stream, with the limits of size and time that it lacks."""

import asyncio
import errno
import select
import time
from typing import Any

from channels.lan.problem import Problem
from system.net.deadline import Deadline

MAX_HEAD_BYTES = 8192
MAX_HEAD_LINES = 50
HEAD_TIMEOUT_MS = 5000
STALL_TIMEOUT_MS = 10_000  # The start that a body gets, in either direction.
MIN_BYTES_PER_MS = 4  # The pace that it must then keep.
PATIENCE_MS = 500  # How long a slow client keeps its place while others wait.
_READ_BYTES = 4096
_LINGER_MS = 500


class LanClient:
    """One connection, which carries one request."""

    def __init__(self, socket: Any, ip: str) -> None:
        self.ip = ip
        self.is_asked_to_leave = False  # An open-ended response ends at this.
        self.is_open_ended = False
        self.is_trusted = False
        self._socket = socket
        self._stream: Any = asyncio.StreamReader(socket)
        self._arrived = time.ticks_ms()
        self._deadline = Deadline(HEAD_TIMEOUT_MS)
        self._is_receiving = False
        self._unread = b""
        self._head_bytes = self._head_lines = self._body_left = 0
        self._unsent: list[bytes] | None = []  # The response's head, which goes in one packet.

    @property
    def can_give_way(self) -> bool:
        """Whether it only listens, or is a stranger who keeps the device waiting."""
        if time.ticks_diff(time.ticks_ms(), self._arrived) < PATIENCE_MS:
            return False
        if self.is_trusted or not self._is_receiving:
            return self.is_open_ended
        poller = select.poll()  # If its bytes are here, it is the device that is slow.
        poller.register(self._socket, select.POLLIN)
        return not list(poller.ipoll(0))

    def has_left(self) -> bool:
        """Whether it has hung up. Ask only once the body is read."""
        try:
            return bool(self._socket.read(1) == b"")
        except OSError:
            return True

    async def readline(self) -> bytes:
        """A line of the request's head."""
        self._head_lines += 1
        while True:
            end = self._unread.find(b"\n") + 1
            size = self._head_bytes + (end or len(self._unread))
            if size > MAX_HEAD_BYTES or self._head_lines > MAX_HEAD_LINES:
                limits = f"{MAX_HEAD_BYTES} bytes and {MAX_HEAD_LINES} lines"
                raise Problem(431, "head_too_large", f"A request's head has at most {limits}.")
            if end:
                line, self._unread, self._head_bytes = self._unread[:end], self._unread[end:], size
                return line
            self._unread += await self._receive(_READ_BYTES)

    def expect_body(self, size: int) -> None:
        self._body_left = size
        self._deadline.restart(STALL_TIMEOUT_MS + size // MIN_BYTES_PER_MS)

    async def read(self, count: int = _READ_BYTES) -> bytes:
        """The next piece of the body, or nothing at its end."""
        count = min(count if count > 0 else _READ_BYTES, self._body_left)
        if not count:
            return b""
        data, self._unread = self._unread[:count], self._unread[count:]
        data = data or await self._receive(min(count, _READ_BYTES))
        self._body_left -= len(data)
        return data

    async def awrite(self, data: bytes) -> None:
        if self._unsent is not None:
            self._unsent.append(data)
            if data != b"\r\n":
                return
            data, self._unsent = b"".join(self._unsent), None
        await self.send(data)

    async def send(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            piece, rest = rest[:_READ_BYTES], rest[_READ_BYTES:]
            written = self._socket.write(piece) or 0
            if written < len(piece):
                try:
                    await Deadline(STALL_TIMEOUT_MS).run(self._stream.awrite(piece[written:]))
                except asyncio.TimeoutError:
                    raise OSError(errno.ECONNRESET)  # Microdot closes a response's file at this.
            await asyncio.sleep_ms(0)

    async def linger(self) -> None:
        """Closing over unread bytes resets the connection, and the refusal might never be read."""
        self.is_trusted = False
        self._deadline.restart(_LINGER_MS)
        try:
            while True:
                await self._receive(_READ_BYTES)
        except Problem:
            pass

    def close(self) -> None:
        self._socket.close()

    async def _receive(self, count: int) -> bytes:
        try:
            if not self._deadline.left_ms():
                raise asyncio.TimeoutError
            data = await self._deadline.run(self._wait_for(count))
        except asyncio.TimeoutError:
            raise Problem(408, "too_slow", "The request took too long to arrive.")
        except OSError:
            data = b""
        if not data:
            raise Problem(400, "cut_short", "The request ended early.")
        return data

    async def _wait_for(self, count: int) -> bytes:
        self._is_receiving = True
        try:
            data: bytes = await self._stream.read(count)
            return data
        finally:
            self._is_receiving = False
