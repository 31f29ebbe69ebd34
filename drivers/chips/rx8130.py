"""The RX8130CE real-time clock. It holds UTC; moments are Unix seconds."""

from typing import TYPE_CHECKING

from system import dates

if TYPE_CHECKING:
    from machine import I2C

_ADDRESS = 0x32
_TIME = 0x10  # Second, minute, hour, weekday, day, month, year.
_FLAGS = 0x1D
_CONTROL_0 = 0x1E
_CONTROL_1 = 0x1F
_TIME_LOST = 0x02
_BACKUP_LOW = 0x80
_STOP = 0x40
_TEST = 0x80
_USE_AND_CHARGE_BACKUP = 0x30
_MASKS = (0x7F, 0x7F, 0x3F, 0x7F, 0x3F, 0x1F, 0xFF)
_YEARS = range(2024, 2100)
_NEAR_ENOUGH_S = 2


class Rx8130:
    def __init__(self, i2c: I2C) -> None:
        self._i2c = i2c
        self._change(_CONTROL_1, set=_USE_AND_CHARGE_BACKUP)  # Off on a cold board.

    def read(self) -> int | None:
        """None if the chip has lost the time, or holds one that cannot be right."""
        if self._read(_FLAGS)[0] & _TIME_LOST or self._read(_CONTROL_0)[0] & _STOP:
            return None
        held = bytes(byte & mask for byte, mask in zip(self._read(_TIME, 7), _MASKS))
        second, minute, hour, _, day, month, year = ((b >> 4) * 10 + (b & 15) for b in held)
        if 2000 + year not in _YEARS or not 1 <= month <= 12:
            return None
        moment = dates.seconds(2000 + year, month, day, hour, minute, second)
        # The factory firmware counts months from 0 and numbers its weekdays. That fails here.
        return moment if _encode(moment) == held else None

    def write(self, moment: int) -> None:
        """A time that is near enough stays, since a power cut amid these writes would lose it."""
        if abs((self.read() or 0) - moment) <= _NEAR_ENOUGH_S:
            return
        self._change(_CONTROL_0, set=_STOP, clear=_TEST)
        self._i2c.writeto_mem(_ADDRESS, _TIME, _encode(moment))
        self._change(_FLAGS, clear=_TIME_LOST)
        self._change(_CONTROL_0, clear=_STOP)

    def describe(self) -> dict[str, object]:
        registers = self._read(_TIME, 16)
        flags, control_1 = registers[_FLAGS - _TIME], registers[_CONTROL_1 - _TIME]
        return {
            "time_lost": bool(flags & _TIME_LOST),
            "backup_low": bool(flags & _BACKUP_LOW),
            "backup_enabled": control_1 & _USE_AND_CHARGE_BACKUP == _USE_AND_CHARGE_BACKUP,
            "registers": registers.hex(),
        }

    def _read(self, register: int, count: int = 1) -> bytes:
        return bytes(self._i2c.readfrom_mem(_ADDRESS, register, count))

    def _change(self, register: int, set: int = 0, clear: int = 0) -> None:
        value = self._read(register)[0] & ~clear | set
        self._i2c.writeto_mem(_ADDRESS, register, bytes((value,)))


def _encode(moment: int) -> bytes:
    year, month, day, hour, minute, second, weekday = dates.fields(moment)
    time, date = (second, minute, hour), (day, month, year % 100)
    weekday_bit = 1 << (weekday + 1) % 7  # Sunday is the lowest.
    return _bcd(time) + bytes((weekday_bit,)) + _bcd(date)


def _bcd(numbers: tuple[int, ...]) -> bytes:
    return bytes(number // 10 << 4 | number % 10 for number in numbers)
