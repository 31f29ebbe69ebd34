"""An I2C bus that holds nothing of the device's own."""

import asyncio
import errno
from typing import TYPE_CHECKING

from system.errors import HardwareError

if TYPE_CHECKING:
    from machine import I2C

_SCANNED = range(0x08, 0x78)


class I2cPort:
    def __init__(self, i2c: I2C) -> None:
        self._i2c = i2c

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
                return bytes(self._i2c.readfrom(address, count))
            return bytes(self._i2c.readfrom_mem(address, register, count))
        except OSError as error:
            raise _explain(address, error)

    def write(self, address: int, data: bytes) -> None:
        try:
            acknowledged = self._i2c.writeto(address, data)
        except OSError as error:
            raise _explain(address, error)
        if acknowledged < len(data):
            raise HardwareError("bus_error", f"The device took only {acknowledged} bytes.")


def _explain(address: int, error: OSError) -> HardwareError:
    if error.errno == errno.ENODEV:
        return HardwareError("no_device", f"Nothing answers at 0x{address:02x} on Port A.")
    return HardwareError("bus_error", f"Port A failed ({error}). Check the cable for a short.")
