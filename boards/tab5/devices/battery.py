"""The two-cell pack. It has no fuel gauge, so its charge is judged from its voltage."""

import time
from typing import TYPE_CHECKING, Callable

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
    def __init__(self, monitor: Ina226, wait_ms: Callable[[int], None]) -> None:
        self._monitor = monitor
        self._wait_ms = wait_ms
        self._started_at: int | None = time.ticks_ms()  # Until the first reading.

    def describe(self) -> dict[str, object]:
        """`state` is charging, discharging, idle (on USB power) or absent."""
        if self._started_at is not None:
            running_ms = abs(time.ticks_diff(time.ticks_ms(), self._started_at))
            self._wait_ms(max(0, _FIRST_READING_MS - running_ms))
            self._started_at = None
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
        return Battery(Ina226(board.i2c, _ADDRESS, _SHUNT_MILLIOHMS), board.wait_ms)
