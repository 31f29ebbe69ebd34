"""The INA226, which measures a voltage and the current through a shunt."""

import errno
import struct
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from machine import I2C

_CONFIGURATION = 0x00
_SHUNT = 0x01  # 2.5 uV a count.
_BUS = 0x02  # 1.25 mV a count.
_DIE = 0xFF
_DIE_ID = 0x2260
_CONTINUOUS_16_AVERAGES = b"\x05\x27"


class Ina226:
    def __init__(self, i2c: I2C, address: int, shunt_milliohms: int) -> None:
        self._i2c = i2c
        self._address = address
        self._shunt_milliohms = shunt_milliohms
        if self._read(_DIE) != _DIE_ID:
            raise OSError(errno.ENODEV)
        i2c.writeto_mem(address, _CONFIGURATION, _CONTINUOUS_16_AVERAGES)

    def millivolts(self) -> int:
        return self._read(_BUS) * 5 // 4

    def milliamps(self) -> int:
        return self._read(_SHUNT) * 5 // (2 * self._shunt_milliohms)

    def _read(self, register: int) -> int:
        return int(struct.unpack(">h", self._i2c.readfrom_mem(self._address, register, 2))[0])
