"""The part of the ESP32's `machine` module that the firmware and mpremote use."""

import time

import _sim

from boards.sim.buses import SPI as SPI
from boards.sim.buses import UART as UART
from boards.sim.card_slot import SDCard as SDCard
from boards.sim.pins import ADC as ADC
from boards.sim.pins import I2C as I2C
from boards.sim.pins import PWM as PWM
from boards.sim.pins import Pin as Pin

PWRON_RESET = 1
HARD_RESET = 2
WDT_RESET = 3
SOFT_RESET = 5
_RTC_MEMORY_BYTES = 2048

reset = _sim.reset


def reset_cause() -> int:
    cause = bytearray(1)
    _sim.wire("retained.read_cause", b"", cause)
    return SOFT_RESET if _sim.was_soft_reset() else cause[0]


class RTC:
    """The processor's own clock, which every reset leaves unset."""

    def memory(self, data: bytes | None = None) -> bytes:
        """What a reset keeps, and a power cut does not."""
        kept = bytearray(_RTC_MEMORY_BYTES)
        name = "retained.read_memory" if data is None else "retained.write_memory"
        size = _sim.wire(name, data or b"", kept)
        return bytes(kept[:size])

    def datetime(self, fields: tuple[int, ...] | None = None) -> tuple[int, ...] | None:
        if fields is None:
            year, month, day, hour, minute, second, weekday, _ = time.gmtime()
            return year, month, day, weekday, hour, minute, second, 0
        year, month, day, _, hour, minute, second, _ = fields
        _sim.set_time(time.mktime((year, month, day, hour, minute, second, 0, 0)))
        return None
