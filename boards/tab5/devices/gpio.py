"""The pins that are the owner's: Port A's two, and those of the M5-Bus that nothing else uses."""

import time
from typing import TYPE_CHECKING, Callable

from machine import ADC, I2C, PWM, Pin

from system.errors import HardwareError

if TYPE_CHECKING:
    from boards.tab5.mainboard import Mainboard

PORT_A = SDA, SCL = (53, 54)
FREE = PORT_A + (2, 3, 4, 16, 17, 47, 48, 51, 52)
ANALOG = PORT_A + (16, 17, 51, 52)
PORT_A_BUS = "Port A's I2C bus"
BUS_HOLDS_MS = 5 * 60_000  # After a device last answered on it.
# Of the chip's eight channels and four timers, the backlight has one each.
MAX_PWM_PINS, MAX_PWM_FREQUENCIES = 7, 3

_HOLDERS = (
    ("the M5-Bus's SPI bus", (5, 18, 19, 45)),
    ("the M5-Bus's UART", (6, 7)),
    ("the RS485 bus", (20, 21, 34)),
    ("the internal I2C bus", (31, 32)),
    ("the Wi-Fi chip's SDIO bus", (8, 9, 10, 11, 12, 13, 15)),
    ("the SD card's bus", (39, 40, 41, 42, 43, 44)),
    ("the I2S audio bus", (26, 27, 28, 29, 30)),
    ("the screen", (22, 23)),
    ("USB", (24, 25)),
    ("the camera", (36,)),
    ("the boot ROM", (35, 37, 38)),
)
_PULLS = {"none": None, "up": Pin.PULL_UP, "down": Pin.PULL_DOWN}
_SETTLE_US = 100  # For a pull of some 45 kΩ to charge a few metres of cable.
_SAMPLES = 4


class FreePins:
    """The free pins. One that is in use here is barred to Port A's I2C bus, and the reverse."""

    def __init__(self) -> None:
        self.modes: dict[int, str] = {}  # "input", "output" or "pwm", of each pin in use.
        self.label: Callable[[int], str] = lambda number: f"GPIO{number}"
        self._waves: dict[int, tuple[PWM, int]] = {}  # With the frequency.
        self._bus: I2C | None = None
        self._answered_at: int | None = None

    def holder(self, number: int) -> str:
        """The bus or the part that has the pin, if any."""
        if number in PORT_A and self._answered_at is not None:
            if 0 <= time.ticks_diff(time.ticks_ms(), self._answered_at) < BUS_HOLDS_MS:
                return PORT_A_BUS
            self._answered_at = None
        return "" if number in FREE else "".join([name for name, own in _HOLDERS if number in own])

    def port_a_bus(self) -> I2C:
        for number in PORT_A:
            if number in self.modes:
                advice = "If the user agrees, release it with the tool gpio."
                sentence = f"{self.label(number)} of Port A is in use as a plain pin."
                raise HardwareError("busy", sentence, advice)
        if not self._bus:  # Making it again is what gives it its pins back.
            self._bus = I2C(1, scl=Pin(SCL), sda=Pin(SDA), freq=100_000)
        return self._bus

    def note_answer(self) -> None:
        """A device is on Port A's bus, which keeps the pins for a while."""
        self._answered_at = time.ticks_ms()

    def read(self, number: int) -> int:
        if number not in self.modes:
            self._configure(number, Pin.IN)
        return 1 if Pin(number).value() else 0

    def listen(self, number: int, pull: str) -> Pin:
        pin = self._configure(number, Pin.IN, pull)
        self.modes[number] = "input"
        time.sleep_us(_SETTLE_US)
        return pin

    def drive(self, number: int, level: int) -> None:
        self._configure(number, Pin.OUT, level=level)
        self.modes[number] = "output"

    def pulse(self, number: int, percent: float, hertz: int) -> None:
        duty = round(percent * 65535 / 100)
        if number in self._waves and self._waves[number][1] == hertz:
            self._waves[number][0].duty_u16(duty)
            return
        others = [wave[1] for other, wave in self._waves.items() if other != number]
        if len(others) == MAX_PWM_PINS or len(set(others + [hertz])) > MAX_PWM_FREQUENCIES:
            limit = (
                f"PWM runs on {MAX_PWM_PINS} pins at most, at {MAX_PWM_FREQUENCIES} frequencies."
            )
            raise HardwareError("busy", limit, "Release a pin, or share its frequency.")
        # Always anew: MicroPython loses a timer when a channel moves to another's frequency.
        wave = PWM(self._configure(number, Pin.IN), freq=hertz, duty_u16=duty)
        self._waves[number], self.modes[number] = (wave, hertz), "pwm"

    def millivolts(self, number: int) -> int:
        converter = ADC(self._configure(number, Pin.IN), atten=ADC.ATTN_11DB)
        self.modes.pop(number, None)
        return sum([converter.read_uv() for _ in range(_SAMPLES)]) // (1000 * _SAMPLES)

    def release(self, number: int) -> None:
        """Leaves the pin undriven. If the I2C bus has it, that lets go of both."""
        if number in PORT_A:
            self._answered_at = None
        self._configure(number, Pin.IN)
        self.modes.pop(number, None)

    def release_all(self) -> None:
        for number in FREE:
            self.release(number)

    def _configure(self, number: int, mode: int, pull: str = "none", level: int = 0) -> Pin:
        if self.holder(number):
            advice = "If the user has unplugged its device, release the pin first."
            raise HardwareError("busy", f"{self.label(number)} is held by {PORT_A_BUS}.", advice)
        if self._bus and number in PORT_A:
            self._bus = None  # It has no deinit. Setting a pin's mode takes that from it.
            for each in PORT_A:
                Pin(each, Pin.IN, None)
        if mode == Pin.OUT:
            pin = Pin(number, mode, None, value=level)
        else:
            pin = Pin(number, mode, _PULLS[pull])
        if number in self._waves:  # Only now, as stopping it would drive the pin low.
            self._waves.pop(number)[0].deinit()
        return pin


def create(board: Mainboard) -> FreePins:
    return FreePins()
