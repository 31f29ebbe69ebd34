"""The serial port's lines, read without blocking. Ctrl-C still reaches the interpreter."""

import asyncio
import select
import sys

MAX_LINE_BYTES = 64 * 1024
_BYTES_PER_SLICE = 256  # Read before other tasks get the processor again.
_LINE_ENDS = (10, 13)  # A terminal's Enter key sends CR alone.


class LineReader:
    """Standard input, a line at a time."""

    def __init__(self) -> None:
        self._port = sys.stdin.buffer
        self._stream = asyncio.StreamReader(self._port)
        self._poller = select.poll()
        self._poller.register(self._port, select.POLLIN)

    async def read(self) -> bytes | None:
        """The next line, or None once a line over the limit has ended."""
        line = bytearray()
        byte = bytearray(1)  # The port blocks until it can fill whatever it is given.
        count = 0
        while True:
            if count % _BYTES_PER_SLICE and self._has_input():
                self._port.readinto(byte)  # type: ignore[union-attr]
            else:
                await self._stream.readinto(byte)
            if byte[0] in _LINE_ENDS:
                return bytes(line) if count <= MAX_LINE_BYTES else None
            count += 1
            if count <= MAX_LINE_BYTES:
                line.append(byte[0])

    def _has_input(self) -> bool:
        for _ in self._poller.ipoll(0):
            return True
        return False
