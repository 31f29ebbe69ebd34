"""The processor's pins, and what is wired to them."""

import struct
from collections.abc import Callable

from tabclaw.sim.hardware.i2c import I2cBus, Misuse
from tabclaw.sim.hardware.interrupts import Interrupts
from tabclaw.sim.hardware.part import Part, wire_call

PIN_COUNT = 55
PORT_A = (53, 54)
FREE = (*PORT_A, 2, 3, 4, 16, 17, 47, 48, 51, 52)
ANALOG = frozenset([*range(16, 24), *range(49, 55)])
SUPPLY_MV = 3300
INPUT, OUTPUT = 1, 3  # As `machine.Pin` numbers them, and so the next two lines.
PULL_DOWN, PULL_UP = 1, 2
RISING, FALLING = 1, 2
PWM, ADC, I2C = 16, 17, 18  # A peripheral has the pin. As in boards/sim/pins.py.
_PWM = struct.Struct("<BIH")  # The pin, hertz, and the duty out of 65,535.
_WIFI_SDIO_AND_USB = frozenset([8, 9, 10, 11, 12, 13, 15, 24, 25])


class Gpio(Part):
    """An input that nothing drives or pulls keeps its last level, as a floating one does."""

    def __init__(self, interrupts: Interrupts) -> None:
        super().__init__()
        self._interrupts = interrupts
        self.outside: dict[int, bool] = {}  # Levels that something else puts on a pin.
        self.millivolts: dict[int, int] = {}  # Of those that are analog.
        self.on_duty: dict[int, Callable[[float], None]] = {}
        self.interrupt_count = 0
        self.reset()

    def reset(self) -> None:
        self.modes: dict[int, int] = {}
        self.pulls: dict[int, int] = {}
        self._latches: dict[int, bool] = {}
        self._waves: dict[int, tuple[float, int]] = {}
        self._edges: dict[int, int] = {}
        self._levels: dict[int, bool] = {}

    def driven(self, pin: int) -> bool | None:
        """None unless the pin is an output."""
        return self._latches.get(pin, False) if self.modes.get(pin) == OUTPUT else None

    def wave(self, pin: int) -> tuple[float, int] | None:
        """The percent of the time that it is high, and the hertz. None unless it is PWM."""
        return self._waves.get(pin) if self.modes.get(pin) == PWM else None

    def level(self, pin: int) -> bool:
        if (driven := self.driven(pin)) is not None:
            return driven
        pulled = {PULL_UP: True, PULL_DOWN: False}.get(self.pulls.get(pin, 0))
        return self.outside.get(pin, self._levels.get(pin, False) if pulled is None else pulled)

    def apply(self, pin: int, level: bool | None) -> None:
        """Ties the pin to 3.3 V or to ground, as a contact does. None leaves it open."""
        with self.lock:
            self.millivolts.pop(pin, None)
            self.outside.pop(pin, None)
            if level is not None:
                self.outside[pin] = bool(level)
            self._settle(pin)

    def apply_millivolts(self, pin: int, millivolts: int) -> None:
        with self.lock:
            self.apply(pin, 2 * millivolts > SUPPLY_MV)
            self.millivolts[pin] = millivolts

    def pulse_low(self, pin: int) -> None:
        """As a chip does to ask for attention."""
        self._interrupt(pin, FALLING)

    @wire_call
    def watch(self, request: bytes) -> None:
        self._edges[_usable(request[0])] = request[1]

    @wire_call
    def set_mode(self, request: bytes) -> None:
        self.modes[_usable(request[0])] = request[1]
        self._settle(request[0])

    @wire_call
    def set_pull(self, request: bytes) -> None:
        self.pulls[_usable(request[0])] = request[1]
        self._settle(request[0])

    @wire_call
    def write(self, request: bytes) -> None:
        self._latches[_usable(request[0])] = bool(request[1])
        self._settle(request[0])

    @wire_call
    def read(self, request: bytes) -> bytes:
        pin = _usable(request[0])
        if self.modes.get(pin) not in (INPUT, OUTPUT):
            raise Misuse(f"GPIO{pin} is neither an input nor an output, so it cannot be read")
        return bytes([self.level(pin)])

    @wire_call
    def measure(self, request: bytes) -> bytes:
        pin = request[0]
        if self.modes.get(pin) != ADC:
            raise Misuse(f"GPIO{pin} was taken from the ADC")
        return struct.pack("<H", self.millivolts.get(pin, SUPPLY_MV * self.level(pin)))

    @wire_call
    def pwm(self, request: bytes) -> None:
        pin, hertz, duty = _PWM.unpack(request)
        self._waves[_usable(pin)] = round(100 * duty / 0xFFFF, 2), hertz
        if listener := self.on_duty.get(pin):
            listener(duty / 0xFFFF)

    def _settle(self, pin: int) -> None:
        was, self._levels[pin] = self._levels.get(pin, False), self.level(pin)
        if self._levels[pin] != was:
            self._interrupt(pin, FALLING if was else RISING)

    def _interrupt(self, pin: int, edge: int) -> None:
        if self.modes.get(pin) == INPUT and self._edges.get(pin, 0) & edge:
            self.interrupt_count += 1
            self._interrupts.fire(pin)


class PortA(I2cBus):
    """The Grove socket's bus, which works only while it has both of its pins."""

    def __init__(self, gpio: Gpio) -> None:
        super().__init__()
        self._gpio = gpio

    @wire_call
    def transfer(self, request: bytes) -> bytes:
        if any(self._gpio.modes.get(pin) != I2C for pin in PORT_A):
            raise Misuse("Port A's I2C bus was used after a pin was taken from it")
        return super().transfer(request)


def _usable(pin: int) -> int:
    if pin >= PIN_COUNT or pin in _WIFI_SDIO_AND_USB:
        raise Misuse(f"GPIO{pin} is not free")
    return pin
