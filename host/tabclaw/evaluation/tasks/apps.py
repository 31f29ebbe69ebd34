"""Building, changing and opening an app. The judge starts each one, and taps it."""

import re

from tabclaw.evaluation.scratch import Scratch, ToolFailed
from tabclaw.evaluation.task import Task
from tabclaw.link import Message

_MAX_STEPS = 20
_LAPS = """\
# title: Laps
import claw
from claw import ui

laps = 0


def add():
    global laps
    laps += 1
    ui.set_text(count, str(laps))


ui.label("Swimming", "title")
count = ui.label("0", "numerals")
ui.button("Add", on_tap=add)
claw.run()
"""


def _install(device: Scratch) -> None:
    device.link.request("app_push", name="laps", source=_LAPS)


def _widgets(device: Scratch) -> list[Message]:
    return list(device.tool("ui_inspect", action="tree")["widgets"])


def _on_screen(device: Scratch) -> list[Message]:
    return list(device.link.request("ui_tree")["widgets"])


def _labels(device: Scratch) -> str:
    return " ".join(each.get("text", "") for each in _widgets(device) if each["type"] == "label")


def _counts(device: Scratch, app: str, step: int, heading: str = "") -> bool:
    """Whether it starts at 0, and each tap on Add adds `step`."""
    try:
        device.tool("app_start", name=app)
        buttons = [each for each in _widgets(device) if each["type"] == "button"]
        adds = [each["id"] for each in buttons if "add" in each.get("text", "").lower()]
        for count in (0, step, 2 * step):
            shown = _labels(device)
            if not adds or heading not in shown or str(count) not in re.findall(r"\d+", shown):
                return False
            device.tool("ui_inspect", action="tap", target=adds[0])
    except ToolFailed:  # It is not there, or it crashed.
        return False
    return True


TASKS = (
    Task(
        "app-build",
        "Make me an app called tally. It shows a number that starts at 0, and a button Add that "
        "adds one.",
        lambda _, device: _counts(device, "tally", 1),
        "apps",
        max_steps=_MAX_STEPS,
    ),
    Task(
        "app-reword",
        "In my laps app, change the heading from Swimming to Running",
        lambda _, device: _counts(device, "laps", 1, "Running"),
        "apps",
        _install,
        max_steps=_MAX_STEPS,
    ),
    Task(
        "app-change",
        "Make the button in my laps app add 2 each time",
        lambda _, device: _counts(device, "laps", 2, "Swimming"),
        "apps",
        _install,
        max_steps=_MAX_STEPS,
        is_held_out=True,
    ),
    Task(
        "app-open",
        "Open my laps app",
        lambda state, device: (
            state.apps == {"laps": _LAPS.encode()}
            and any(each.get("text") == "Swimming" for each in _on_screen(device))
        ),
        "apps",
        _install,
    ),
)
