"""The GT911, the touch chip beside the ILI9881C panel."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from machine import I2C

ADDRESS = 0x14

_PRODUCT = 0x8140
_STATUS = 0x814E  # The first point follows it.
_HAS_NEWS = 0x80


class Gt911:
    def __init__(self, i2c: I2C) -> None:
        """Raises OSError unless the chip answers."""
        self._i2c = i2c
        self._report = bytearray(6)
        self._point: tuple[int, int] | None = None
        i2c.readfrom_mem(ADDRESS, _PRODUCT, 3, addrsize=16)

    def has_news(self) -> bool:
        """Whether a report waits. The chip keeps it until `read`."""
        self._i2c.readfrom_mem_into(ADDRESS, _STATUS, self._report, addrsize=16)
        return bool(self._report[0] & _HAS_NEWS)

    def read(self) -> tuple[int, int] | None:
        """The first finger. Between the chip's reports, it stays where it was."""
        report = self._report
        self._i2c.readfrom_mem_into(ADDRESS, _STATUS, report, addrsize=16)
        if report[0] & _HAS_NEWS:
            self._i2c.writeto_mem(ADDRESS, _STATUS, b"\0", addrsize=16)
            self._point = None
            if report[0] & 0x0F:
                self._point = report[2] | report[3] << 8, report[4] | report[5] << 8
        return self._point
