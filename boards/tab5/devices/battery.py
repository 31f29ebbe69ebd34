"""The two-cell pack. It has no fuel gauge, so its charge is judged from its voltage."""

from typing import TYPE_CHECKING

from drivers.chips.ina226 import Ina226
from drivers.devices import answering

if TYPE_CHECKING:
    from boards.tab5.mainboard import Mainboard

_ADDRESS = 0x41
_SHUNT_MILLIOHMS = 5
_EMPTY_MV = 6600
_FULL_MV = 8200
_NO_PACK_MV = 5500  # A pack's own protection cuts out above this.
_IDLE_MA = 30
_FIRST_READING_MS = 40  # 16 averages of two 1.1 ms conversions.


class Battery:
    def __init__(self, monitor: Ina226) -> None:
        self._monitor = monitor

    def describe(self) -> dict[str, object]:
        """`state` is charging, discharging, idle (on USB power) or absent."""
        with answering("battery monitor"):
            millivolts, milliamps = self._monitor.millivolts(), self._monitor.milliamps()
        percent = min(100, max(0, (millivolts - _EMPTY_MV) * 100 // (_FULL_MV - _EMPTY_MV)))
        if millivolts < _NO_PACK_MV:
            state = "absent"
        elif abs(milliamps) <= _IDLE_MA:
            state = "idle"
        else:
            state = "charging" if milliamps < 0 else "discharging"
        return {
            "state": state,
            "percent": None if state == "absent" else percent,
            "millivolts": millivolts,
            "milliamps": milliamps,
        }


def create(board: Mainboard) -> Battery:
    with answering("battery monitor"):
        monitor = Ina226(board.i2c, _ADDRESS, _SHUNT_MILLIOHMS)
    board.wait_ms(_FIRST_READING_MS)
    return Battery(monitor)
