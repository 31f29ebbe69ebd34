"""Each use of a pin, as a person is asked about it. A grant names the number, never the name."""

from typing import TYPE_CHECKING

from tools_registry.tool import DESTRUCTIVE, SENSITIVE, Action

if TYPE_CHECKING:
    from firmware.features.gpio.pins import Pins

TOOL = "gpio"


def reading(pins: Pins, number: int) -> Action:
    return Action(SENSITIVE, "Read " + pins.label(number), f"read {number}")


def driving(pins: Pins, number: int, level: int) -> Action:
    what = f"{pins.label(number)} {'high' if level else 'low'}"
    return _writing(number, "Drive " + what, "Drove " + what)


def pulsing(pins: Pins, number: int, percent: float, hertz: int) -> Action:
    summary = f"Set {pins.label(number)} to {percent:g}% PWM at {hertz} Hz"
    return _writing(number, summary, summary)


def setting_up(number: int, summary: str, receipt: str, risk: str = DESTRUCTIVE) -> Action:
    return Action(risk, summary, f"setup {number}", receipt=receipt)


def _writing(number: int, summary: str, receipt: str) -> Action:
    return Action(DESTRUCTIVE, summary, f"write {number}", receipt=receipt, is_reversible=True)
