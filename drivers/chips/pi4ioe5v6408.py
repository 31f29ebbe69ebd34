"""The PI4IOE5V6408, an 8-bit I/O expander."""

from typing import TYPE_CHECKING

from drivers.devices import answering

if TYPE_CHECKING:
    from machine import I2C

_DIRECTION = 0x03  # 1 is an output.
_LATCH = 0x05
_FLOATING = 0x07
_PULL_ENABLE = 0x0B
_PULL_UP = 0x0D
_INPUT = 0x0F


class Expander:
    def __init__(self, i2c: I2C, address: int) -> None:
        self._i2c = i2c
        self._address = address
        self._answering = answering(f"I/O expander at {address:#x}")

    def configure(
        self, *, latch: int, outputs: int, floating: int, pull_up: int, pulled: int
    ) -> None:
        """The latch goes first, so that no pin drives a level left from before."""
        self._write(_LATCH, latch)
        self._write(_DIRECTION, outputs)
        self._write(_FLOATING, floating)
        self._write(_PULL_UP, pull_up)
        self._write(_PULL_ENABLE, pulled)

    def drive(self, bit: int, level: bool) -> None:
        self._change(_LATCH, bit, level)

    def release(self, bit: int) -> None:
        """Makes the pin an input, which leaves its level to the pull resistor."""
        self._change(_DIRECTION, bit, False)

    def driven(self, bit: int) -> bool:
        return bool(self._read(_LATCH) >> bit & 1)

    def sensed(self, bit: int) -> bool:
        return bool(self._read(_INPUT) >> bit & 1)

    def _change(self, register: int, bit: int, level: bool) -> None:
        self._write(register, self._read(register) & ~(1 << bit) | level << bit)

    def _read(self, register: int) -> int:
        with self._answering:
            return int(self._i2c.readfrom_mem(self._address, register, 1)[0])

    def _write(self, register: int, value: int) -> None:
        with self._answering:
            self._i2c.writeto_mem(self._address, register, bytes((value,)))
