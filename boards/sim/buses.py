"""The ESP32's `machine.SPI` and `UART`, wired to the virtual hardware."""

import struct
from typing import TYPE_CHECKING, Any

import _sim

if TYPE_CHECKING:
    from boards.sim.pins import Pin

_NOTHING = bytearray()


class SPI:
    def __init__(
        self, id: int, *, baudrate: int, polarity: int, phase: int, sck: Pin, mosi: Pin, miso: Pin
    ) -> None:
        setup = struct.pack("5I", baudrate, 2 * polarity + phase, sck.id, mosi.id, miso.id)
        _sim.wire("spi.open", setup, _NOTHING)

    def write(self, data: bytes) -> None:
        self.write_readinto(data, bytearray(len(data)))

    def write_readinto(self, data: bytes, into: bytearray | memoryview) -> None:
        _sim.wire("spi.transfer", data, into)

    def deinit(self) -> None:
        _sim.wire("spi.close", b"", _NOTHING)


class UART:
    def __init__(self, id: int, baudrate: int, *, tx: int, rx: int, **options: Any) -> None:
        if (id, tx, rx) != (2, 6, 7):
            raise ValueError("only the M5-Bus's UART is simulated")
        parity = (None, 0, 1).index(options["parity"])
        setup = struct.pack("4I", baudrate, options["bits"], parity, options["stop"])
        _sim.wire("uart.configure", setup, _NOTHING)
        self.readinto(bytearray(4096))  # Opening discards all that came before.

    def write(self, data: bytes) -> int:
        _sim.wire("uart.write", data, _NOTHING)
        return len(data)

    def readinto(self, buffer: bytearray | memoryview) -> int | None:
        return _sim.wire("uart.read", struct.pack("I", len(buffer)), buffer) or None
