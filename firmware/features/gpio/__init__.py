"""The owner's pins: inputs and their edges, outputs, PWM and ADC."""

from typing import TYPE_CHECKING

from firmware.features.gpio import declared as declared

if TYPE_CHECKING:
    from apps.runtime.run import Run
    from firmware.features.gpio.pins import Pins
    from firmware.parts import Parts
    from tools_registry.tool import Group

_REFERENCE = """claw.gpio. pin is a number or its name. An output stays as it is when the app ends.
read(pin, pull=None) -> 0 or 1  pull: "up", "down" or "none"
adc(pin) -> millivolts
on_change(pin, fn, pull="up", debounce_ms=50)  fn(level); None stops it
write(pin, level)  pwm(pin, percent, frequency=1000)
Permissions, by number: "tool:gpio read 54" for the first three, "tool:gpio write 53" for the rest.
"""


class Gpio:
    """The way to the pins, which are imported at their first use."""

    def __init__(self, parts: Parts) -> None:
        self._needs = parts.board.devices, parts.events
        self._pins: Pins | None = None

    def pins(self) -> Pins:
        if not self._pins:
            from firmware.features.gpio.pins import Pins

            self._pins = Pins(*self._needs)
        return self._pins


def attach(parts: Parts) -> Gpio:
    from apps.runtime.service import Service
    from ui import frames, icons

    def group() -> Group:
        from firmware.features.gpio import tools

        return tools.group(gpio.pins)

    def for_app(run: Run) -> object:
        from firmware.features.gpio.claw import ClawGpio

        return ClawGpio(run, gpio.pins(), parts.approvals)

    gpio = Gpio(parts)
    service = Service("gpio", for_app, reference=_REFERENCE, needs={"": "tool:gpio"})
    parts.apps.add_service(service)
    parts.registry.add_group_when_needed("gpio", group)
    page = __name__ + ".pages.listing"
    parts.shell.add_row(frames.DEVICE, icons.PLUG, "Pins", page, has_summary=False)
    if declared.PINS.paths():
        gpio.pins().resume()
    return gpio
