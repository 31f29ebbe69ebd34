"""The free pins: what the firmware does with each, and what is wired to it."""

from functools import partial

from tabclaw.sim.hardware import gpio
from tabclaw.sim.page.control import Control, Pin
from tabclaw.sim.simulator import Simulator

_PULLS = {gpio.PULL_UP: "pull-up", gpio.PULL_DOWN: "pull-down"}
_MODES = {gpio.INPUT: "input", gpio.ADC: "ADC", gpio.I2C: "I2C"}


def controls(simulator: Simulator) -> list[Control]:
    pins = simulator.hardware.gpio

    def use(pin: int) -> str:
        if (level := pins.driven(pin)) is not None:
            return "drives high" if level else "drives low"
        if wave := pins.wave(pin):
            return f"{wave[0]:g}% {wave[1]} Hz"
        mode = pins.modes.get(pin, 0)
        pull = _PULLS.get(pins.pulls.get(pin, 0)) if mode == gpio.INPUT else None
        return pull or _MODES.get(mode, "off")

    def describe(pin: int) -> dict[str, object]:
        with pins.lock:
            level, wave = pins.outside.get(pin), pins.wave(pin)
            wired = "open" if level is None else "high" if level else "low"
            is_high = wave[0] > 0 if wave else pins.level(pin)
            return {"use": use(pin), "is_high": is_high, "wired": pins.millivolts.get(pin, wired)}

    def wire(pin: int, wired: str | int) -> None:
        if isinstance(wired, int):
            pins.apply_millivolts(pin, wired)
        else:
            pins.apply(pin, None if wired == "open" else wired == "high")

    return [
        Pin(
            f"G{pin}",
            gpio.SUPPLY_MV if pin in gpio.ANALOG else 0,
            partial(describe, pin),
            partial(wire, pin),
        )
        for pin in gpio.FREE
    ]
