"""The touch half of the ST7123 and ST7121, each of which also drives its panel."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from machine import I2C

ADDRESS = 0x55

_FIRMWARE = 0x0000
_SLOT_COUNT = 0x0009
_STATUS = 0x0010
_POINTS = 0x0014
_HAS_POINTS = 0x08
_IS_VALID = 0x80
_SLOT_BYTES = 7
_MAX_SLOTS = 10


class St712x:
    def __init__(self, i2c: I2C) -> None:
        """Raises OSError unless the chip answers."""
        self._i2c = i2c
        self._status = bytearray(1)
        self._slots = bytearray()
        self.firmware = self._read_byte(_FIRMWARE)  # All that tells the two chips apart.

    def read(self) -> tuple[int, int] | None:
        """The first finger."""
        self._i2c.readfrom_mem_into(ADDRESS, _STATUS, self._status, addrsize=16)
        if not self._status[0] & _HAS_POINTS:
            return None
        if not self._slots:  # Asked late, since the chip senses only once its panel runs.
            self._slots = bytearray(_SLOT_BYTES * min(self._read_byte(_SLOT_COUNT), _MAX_SLOTS))
        slots = self._slots
        self._i2c.readfrom_mem_into(ADDRESS, _POINTS, slots, addrsize=16)
        for at in range(0, len(slots), _SLOT_BYTES):
            if slots[at] & _IS_VALID:
                return (slots[at] & 0x3F) << 8 | slots[at + 1], slots[at + 2] << 8 | slots[at + 3]
        return None

    def _read_byte(self, register: int) -> int:
        return int(self._i2c.readfrom_mem(ADDRESS, register, 1, addrsize=16)[0])
