"""A connection that stays open, on which either side may speak at any time."""

import asyncio
from typing import TYPE_CHECKING, Awaitable, Callable

from system.net.connection import READ_BYTES
from system.net.deadline import Deadline
from system.net.errors import NetError

if TYPE_CHECKING:
    from system.net.client import HttpClient
    from system.net.connection import Connection

TIMEOUT_MS = 30_000  # For a write, and for a read until there is a heartbeat.


class Duplex:
    """A connection from `http.connect`, which one task reads and any may write."""

    def __init__(self, http: HttpClient, connection: Connection, unread: bytes = b"") -> None:
        self.peer = connection.peer
        self.heartbeat_ms = 0  # May be changed at any time, once `keep_alive` has set it.
        self._http = http
        self._connection = connection
        self._input = unread
        self._taken = 0
        self._writing = asyncio.Lock()
        self._failure: NetError | None = None
        self._heart: asyncio.Task[None] | None = None

    def keep_alive(self, interval_ms: int, beat: Callable[[], Awaitable[None]]) -> None:
        """Calls `beat` that often. A peer that is silent for three beats is taken for dead."""
        self.heartbeat_ms = interval_ms
        self._heart = asyncio.create_task(self._beat_on(beat))

    async def read(self, count: int) -> bytes:
        """Exactly `count` bytes."""
        pieces = []
        while count:
            if self._taken == len(self._input):
                self._input, self._taken = await self._receive(), 0
            pieces.append(self._input[self._taken : self._taken + count])
            self._taken += len(pieces[-1])
            count -= len(pieces[-1])
        return b"".join(pieces)

    async def read_line(self, max_bytes: int) -> bytes:
        """With its line feed."""
        line = b""
        while not line.endswith(b"\n"):
            if self._taken == len(self._input):
                self._input, self._taken = await self._receive(), 0
            end = self._input.find(b"\n", self._taken) + 1 or len(self._input)
            line, self._taken = line + self._input[self._taken : end], end
            if len(line) > max_bytes:
                raise NetError("too_large", f"{self.peer} sent a line over {max_bytes} bytes.")
        return line

    async def read_number(self, size: int) -> int:
        return int.from_bytes(await self.read(size), "big")

    async def skip(self, count: int) -> None:
        while count:
            count -= len(await self.read(min(count, READ_BYTES)))

    async def write(self, data: bytes) -> None:
        async with self._writing:
            if self._failure:
                raise self._failure
            try:
                await self._connection.write(data, Deadline(TIMEOUT_MS, self._has_hope))
            except BaseException:  # Nothing can follow half a message.
                self._fail()
                raise

    def close(self) -> None:
        self._fail()
        if self._heart:
            self._heart.cancel()
        self._http.pool.give_back(self._connection, False)

    async def _receive(self) -> bytes:
        silence_ms = 3 * self.heartbeat_ms or TIMEOUT_MS
        try:
            data = await self._connection.read(Deadline(silence_ms, self._has_hope))
        except NetError as error:
            raise self._failure or error
        if not data:
            raise NetError("dropped", f"{self.peer} closed the connection.")
        return data

    async def _beat_on(self, beat: Callable[[], Awaitable[None]]) -> None:
        try:
            while True:
                await asyncio.sleep_ms(self.heartbeat_ms)
                await beat()
        except NetError:
            pass  # The reader reports it.

    def _fail(self) -> None:
        self._failure = NetError("dropped", f"The connection to {self.peer} broke.")

    def _has_hope(self) -> bool:
        return not self._failure and self._http.is_online()
