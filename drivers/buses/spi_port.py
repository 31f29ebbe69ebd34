"""An SPI bus with one chip select."""

import asyncio
from typing import TYPE_CHECKING, Callable

if TYPE_CHECKING:
    from machine import SPI, Pin

MIN_HZ, MAX_HZ = 10_000, 40_000_000
_PIECE_MS = 5


class SpiPort:
    """An SPI bus, which `open_bus(hertz, mode)` opens for each transfer."""

    def __init__(self, open_bus: Callable[[int, int], SPI], select: Pin) -> None:
        self._open_bus = open_bus
        self._select = select
        self._lock = asyncio.Lock()

    async def transfer(self, data: bytes, hertz: int, mode: int) -> bytes:
        """In pieces, with the chip selected throughout, so that a slow clock stalls nothing."""
        exchanged = memoryview(bytearray(data))
        piece_bytes = hertz * _PIECE_MS // 8000
        async with self._lock:
            bus = self._open_bus(hertz, mode)
            try:
                bus.write(b"\0")  # Only a first transfer puts the clock at its idle level.
                self._select.value(0)
                for start in range(0, len(data), piece_bytes):
                    end = start + piece_bytes
                    bus.write_readinto(data[start:end], exchanged[start:end])
                    await asyncio.sleep_ms(0)
            finally:
                self._select.value(1)
                bus.deinit()
        return bytes(exchanged)
