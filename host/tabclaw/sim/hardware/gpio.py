"""The processor's pins."""

import struct
from collections.abc import Callable

from tabclaw.sim.hardware.i2c import Misuse
from tabclaw.sim.hardware.interrupts import Interrupts
from tabclaw.sim.hardware.part import Part, wire_call

PIN_COUNT = 55
INPUT, OUTPUT = 1, 3  # As `machine.Pin` numbers them.
FALLING = 2
_PWM = struct.Struct("<BIH")  # The pin, hertz, and the duty out of 65,535.
_WIFI_SDIO_AND_USB = frozenset([8, 9, 10, 11, 12, 13, 15, 24, 25])


class Gpio(Part):
    def __init__(self, interrupts: Interrupts) -> None:
        super().__init__()
        self._interrupts = interrupts
        self.outside: dict[int, bool] = {}  # Levels that something else puts on a pin.
        self.on_duty: dict[int, Callable[[float], None]] = {}
        self.reset()

    def reset(self) -> None:
        self.modes: dict[int, int] = {}
        self._latches: dict[int, bool] = {}
        self._edges: dict[int, int] = {}

    def driven(self, pin: int) -> bool | None:
        """None unless the pin is an output."""
        return self._latches.get(pin, False) if self.modes.get(pin) == OUTPUT else None

    def pulse_low(self, pin: int) -> None:
        """As a chip does to ask for attention."""
        if self.modes.get(pin) == INPUT and self._edges.get(pin, 0) & FALLING:
            self._interrupts.fire(pin)

    @wire_call
    def watch(self, request: bytes) -> None:
        self._edges[_usable(request[0])] = request[1]

    @wire_call
    def set_mode(self, request: bytes) -> None:
        self.modes[_usable(request[0])] = request[1]

    @wire_call
    def write(self, request: bytes) -> None:
        self._latches[_usable(request[0])] = bool(request[1])

    @wire_call
    def read(self, request: bytes) -> bytes:
        pin = _usable(request[0])
        if pin not in self.modes:
            raise Misuse(f"GPIO{pin} has no mode, so its input is off")
        driven = self.driven(pin)
        return bytes([self.outside.get(pin, False) if driven is None else driven])

    @wire_call
    def pwm(self, request: bytes) -> None:
        pin, _, duty = _PWM.unpack(request)
        if listener := self.on_duty.get(_usable(pin)):
            listener(duty / 0xFFFF)


def _usable(pin: int) -> int:
    if pin >= PIN_COUNT or pin in _WIFI_SDIO_AND_USB:
        raise Misuse(f"GPIO{pin} is not free")
    return pin
