"""An I2C bus that holds nothing of the device's own."""

import asyncio
import errno
from typing import TYPE_CHECKING, Callable

from system.errors import HardwareError

if TYPE_CHECKING:
    from machine import I2C

_SCANNED = range(0x08, 0x78)


class I2cPort:
    """A bus on shared pins. `bus()` gives it, or refuses while they are in other use."""

    def __init__(self, bus: Callable[[], I2C], on_answer: Callable[[], None]) -> None:
        self._bus = bus
        self._on_answer = on_answer

    async def scan(self) -> list[int]:
        found = []
        for address in _SCANNED:
            try:
                # An empty write can lock or corrupt the memories at these addresses.
                if 0x30 <= address <= 0x37 or 0x50 <= address <= 0x5F:
                    self.read(address, None, 1)
                else:
                    self.write(address, b"")
                found.append(address)
            except HardwareError as error:
                if error.code != "no_device":
                    raise
            await asyncio.sleep_ms(0)
        return found

    def read(self, address: int, register: int | None, count: int) -> bytes:
        try:
            if register is None:
                data = self._bus().readfrom(address, count)
            else:
                data = self._bus().readfrom_mem(address, register, count)
        except OSError as error:
            raise _explain(address, error)
        self._on_answer()
        return bytes(data)

    def write(self, address: int, data: bytes) -> None:
        try:
            acknowledged = self._bus().writeto(address, data)
        except OSError as error:
            raise _explain(address, error)
        self._on_answer()
        if acknowledged < len(data):
            raise HardwareError("bus_error", f"The device took only {acknowledged} bytes.")


def _explain(address: int, error: OSError) -> HardwareError:
    if error.errno == errno.ENODEV:
        return HardwareError("no_device", f"Nothing answers at 0x{address:02x} on Port A.")
    return HardwareError("bus_error", f"Port A failed ({error}). Check the cable for a short.")
