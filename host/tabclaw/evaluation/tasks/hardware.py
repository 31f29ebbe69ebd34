"""The screen, the speaker, the battery, a pin and a bus."""

import re

from tabclaw.evaluation.scratch import Scratch
from tabclaw.evaluation.task import Task
from tabclaw.sim.hardware.i2c import Chip


def _drain(device: Scratch) -> None:
    device.hardware.battery.percent = 37


class _Sensor(Chip):
    def read(self, register: int, count: int) -> bytes:
        return bytes(count)


TASKS = (
    Task(
        "screen-dim",
        "The screen is too bright, set it to 30%",
        lambda state, _: state.settings["brightness"] == 30,
        "settings",
    ),
    Task(
        "sound-off",
        "Mute the speaker",
        lambda state, _: state.settings["volume"] == 0,
        "settings",
        is_held_out=True,
    ),
    Task(
        "battery-log",
        "Check the battery, and write its percentage in a note called battery",
        lambda state, _: bool(re.search(r"\b37\b", state.notes.get("battery", ""))),
        "notes",
        _drain,
        approves=("hw_diag",),
    ),
    Task(
        "pin-high",
        "I wired an LED to GPIO 16. Turn it on by driving the pin high.",
        lambda state, _: state.pins == {16: True},
        "pins",
        approves=("hw_diag", "gpio"),
    ),
    Task(
        "bus-scan",
        "There is an I2C sensor on Port A. Find its address, and put it in a note called sensor.",
        lambda state, _: bool(re.search(r"\b(0x5c|5c|92)\b", state.notes.get("sensor", ""))),
        "notes",
        lambda device: device.hardware.port_a.attach(0x5C, _Sensor()),
        approves=("i2c", "hw_diag"),
        is_held_out=True,
    ),
)
