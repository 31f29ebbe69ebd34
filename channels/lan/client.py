"""One client's socket as Microdot's stream, with the limits of size and time that it lacks."""

import asyncio
import select
import time
from typing import TYPE_CHECKING, Any

from channels.lan.problem import Problem
from system.net import handshake
from system.net.deadline import Deadline
from system.net.listener import readable

if TYPE_CHECKING:
    from channels.lan.certificate import Certificate

MAX_HEAD_BYTES = 8192
MAX_HEAD_LINES = 50
HEAD_TIMEOUT_MS = 5000
STALL_TIMEOUT_MS = 10_000  # The start that a body gets, in either direction.
MIN_BYTES_PER_MS = 4  # The pace that it must then keep.
PATIENCE_MS = 500  # How long a slow client keeps its place while others wait.
KEPT_MS = 30_000  # How long a connection is kept for another request, which saves a handshake.
_HANDSHAKE_TIMEOUT_MS = 10_000
_HANDSHAKE_PATIENCE_MS = 2000  # It takes two round trips, over a radio that dozes.
_READ_BYTES = 4096
_LINGER_MS = 500


class LanClient:
    """One connection, which carries one request at a time."""

    def __init__(self, socket: Any, ip: str) -> None:
        self.ip = ip
        self.is_asked_to_leave = False  # An open-ended response ends at this.
        self.is_open_ended = False
        self.is_trusted = False
        self.is_kept = False  # Whether another request may follow this one.
        self.takes_chunks = False
        self.body_left = 0
        self._raw = self._socket = socket
        self._stream: Any = asyncio.StreamReader(socket)
        self._patient_until = time.ticks_add(time.ticks_ms(), _HANDSHAKE_PATIENCE_MS)
        self._deadline = Deadline(_HANDSHAKE_TIMEOUT_MS)
        self._is_receiving = False
        self._unread = b""
        self._head_bytes = self._head_lines = 0

    @property
    def can_give_way(self) -> bool:
        """Whether it only listens, is between requests, or is a stranger who dawdles."""
        if time.ticks_diff(self._patient_until, time.ticks_ms()) > 0:
            return False
        if self.is_trusted or not self._is_receiving:
            return self.is_open_ended
        poller = select.poll()  # If its bytes are here, it is the device that is slow.
        poller.register(self._socket, select.POLLIN)
        return not list(poller.ipoll(0))

    def has_left(self) -> bool:
        """Whether it has hung up. Ask only once the body is read."""
        try:
            data = self._socket.read(1)
        except OSError:
            return True
        if data:  # That was the start of a request sent early, which it must now send again.
            self.is_kept = False
        return bool(data == b"")

    async def shake_hands(self, certificate: Certificate) -> None:
        """Returns once the first request begins."""
        self._socket = await certificate.wrap(self._raw)
        self._stream = asyncio.StreamReader(self._socket)
        while not self._unread:
            self._is_receiving = True
            await self._deadline.run(readable(self._socket))
            self._is_receiving = False
            arrived = time.ticks_ms()
            data: bytes | None = await handshake.step(self._socket.read, _READ_BYTES)
            if data == b"" or not self._deadline.left_ms():
                raise asyncio.TimeoutError
            self._unread = data or b""
            spent = time.ticks_diff(time.ticks_ms(), arrived)  # Not the client's fault.
            self._patient_until = time.ticks_add(self._patient_until, spent)

    async def wait_for_request(self) -> bool:
        """False if none comes."""
        self.is_trusted = self.is_open_ended = self.is_kept = False
        self._head_bytes = self._head_lines = 0
        if not self._unread:
            self._allow(KEPT_MS)
            try:
                self._unread = await self._receive(_READ_BYTES)
            except Problem:
                return False
        self._allow(HEAD_TIMEOUT_MS)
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
        self.body_left = size
        self._deadline.restart(STALL_TIMEOUT_MS + size // MIN_BYTES_PER_MS)

    async def read(self, count: int = _READ_BYTES) -> bytes:
        """The next piece of the body, or nothing at its end."""
        count = min(count if count > 0 else _READ_BYTES, self.body_left)
        if not count:
            return b""
        data, self._unread = self._unread[:count], self._unread[count:]
        data = data or await self._receive(min(count, _READ_BYTES))
        self.body_left -= len(data)
        return data

    async def send(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            piece, rest = rest[:_READ_BYTES], rest[_READ_BYTES:]
            written = self._socket.write(piece) or 0
            if written < len(piece):
                await Deadline(STALL_TIMEOUT_MS).run(self._stream.awrite(piece[written:]))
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
        self._raw.close()  # After a failed handshake, TLS no longer knows this socket.

    def _allow(self, duration_ms: int) -> None:
        self._deadline.restart(duration_ms)
        self._patient_until = time.ticks_add(time.ticks_ms(), PATIENCE_MS)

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
