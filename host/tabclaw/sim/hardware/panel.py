"""The panel, of whichever of the three kinds is fitted, and its backlight."""

import errno
from collections.abc import Callable

from tabclaw.sim.hardware.expanders import Switches
from tabclaw.sim.hardware.gpio import Gpio
from tabclaw.sim.hardware.i2c import Misuse
from tabclaw.sim.hardware.part import Part, Refusal, wire_call

# Lane rate and pixel clock, then sync, back porch and front porch: across, and down.
TIMINGS = {
    "ili9881c": [730, 60, 40, 140, 40, 4, 20, 20],
    "st7123": [965, 70, 2, 40, 40, 2, 8, 220],
    "st7121": [965, 70, 2, 40, 40, 20, 24, 200],
}
_BACKLIGHT_PIN = 22


class Panel(Part):
    """Started as another kind, it stays black and reports no error, as the real ones do."""

    def __init__(self, switches: Switches, gpio: Gpio) -> None:
        super().__init__()
        self.model = "st7123"
        self.is_fitted = True
        self.on_light: Callable[[int], None] = lambda percent: None
        self._switches = switches
        gpio.on_duty[_BACKLIGHT_PIN] = self._light
        self.reset()

    def reset(self) -> None:
        self.started_as: str | None = None
        self.shows_picture = self.is_on = False
        self._is_lit = False

    @wire_call
    def start(self, request: bytes) -> None:
        name, *timings = request.decode().split()
        if not self.is_fitted:
            raise Refusal(errno.EIO)
        if name == "ili9881c" != self.model:
            raise Misuse("the ILI9881C's start-up hangs an ST712x")
        self.started_as, self.is_on = name, True
        is_matched = name == self.model and list(map(int, timings)) == TIMINGS[name]
        self.shows_picture = is_matched and self._switches.is_on("lcd")

    @wire_call
    def turn(self, request: bytes) -> None:
        if self._is_lit:
            raise Misuse("the panel was turned on or off under a lit backlight")
        self.is_on = bool(request[0])

    def _light(self, duty: float) -> None:
        if duty and not self.is_on:
            raise Misuse("the backlight came on before the panel")
        self._is_lit = bool(duty)
        self.on_light(round(100 * duty) if self.shows_picture else 0)
