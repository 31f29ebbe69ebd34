"""A full-duplex serial port. It stays open after its first use, so a reply waits to be read."""

import asyncio
import time
from typing import TYPE_CHECKING, Callable

from system.errors import HardwareError

if TYPE_CHECKING:
    from machine import UART

    from drivers.buses.line_format import LineFormat

MAX_BYTES = 4096
_POLL_MS = 5


class UartPort:
    """A UART, which `open_uart(baud, data_bits, parity, stop_bits)` opens. It never waits."""

    def __init__(self, open_uart: Callable[..., UART]) -> None:
        self._open_uart = open_uart
        self._uart: UART
        self._format: tuple[int, ...] = ()
        self._lock = asyncio.Lock()

    async def write(self, data: bytes, format: LineFormat, timeout_ms: int) -> None:
        if (needed_ms := format.duration_ms(len(data))) > timeout_ms:
            detail = f"At this baud rate that takes {needed_ms} ms, so nothing was sent."
            raise HardwareError("timeout", detail + " Give a longer timeout_ms.")
        async with self._lock:
            self._opened(format).write(data)
            await asyncio.sleep_ms(needed_ms)

    async def read(self, count: int, format: LineFormat, timeout_ms: int) -> bytes:
        """`count` bytes, or as many as came in the time."""
        buffer, filled = memoryview(bytearray(count)), 0
        async with self._lock:
            uart, started = self._opened(format), time.ticks_ms()
            while (filled := filled + (uart.readinto(buffer[filled:]) or 0)) < count:
                if time.ticks_diff(time.ticks_ms(), started) >= timeout_ms:
                    break
                await asyncio.sleep_ms(_POLL_MS)
        return bytes(buffer[:filled])

    def _opened(self, format: LineFormat) -> UART:
        if format.numbers != self._format:
            self._uart = self._open_uart(*format.numbers)
            self._format = format.numbers
        return self._uart
