"""Every free pin, with its name, its holder and its level."""

from typing import TYPE_CHECKING, Iterator

from boards.tab5.devices.gpio import FREE, PORT_A
from firmware.features.gpio import Gpio
from firmware.features.gpio.pins import LEVELS
from ui import theme, widgets

if TYPE_CHECKING:
    import lvgl as lv

    from firmware.features.gpio.pins import Pins
    from firmware.parts import Parts
    from ui.page import Page

LOOK_EVERY_MS = 500
_DETAIL = "firmware.features.gpio.pages.pin"
_MODES = {"free": "Free", "input": "Input", "output": "Output", "watch": "Watched"}
_ABOUT = "Pins take 3.3 V and no more. SPI holds G5, G18, G19 and G45, and the UART G6 and G7."


def title(pins: Pins, number: int) -> str:
    return f"G{number}" + (f" · {name}" if (name := pins.name(number)) else "")


def state(pins: Pins, number: int) -> str:
    facts = pins.describe(number)
    if "holder" in facts:
        return f"Held by {facts['holder']}"
    if "duty" in facts:
        return f"PWM · {facts['duty']:g}% at {facts['frequency']} Hz"
    level = "unsteady" if "unsteady" in facts else LEVELS[pins.read(number)]
    return f"{_MODES[str(facts['mode'])]} · {level}"


def build(page: Page, parts: Parts) -> None:
    body, pins = page.layout("Pins"), parts.feature(Gpio).pins()
    texts: dict[int, lv.obj] = {}  # Each holds a row's title and its detail.

    def add_rows(caption: str, numbers: tuple[int, ...]) -> Iterator[None]:
        widgets.caption(body, caption)
        for number in numbers:
            open_pin = page.opener(page.shell.build, _DETAIL, number)
            row = widgets.list_row(body, title(pins, number), open_pin, state(pins, number))
            texts[number] = row.get_child(0)
            yield

    def refresh() -> None:
        for number, column in texts.items() if page.is_in_front else ():
            widgets.set_text(column.get_child(0), title(pins, number))
            widgets.set_text(column.get_child(1), state(pins, number))

    widgets.paragraph(body, _ABOUT, "small", theme.MUTED)
    for _ in add_rows("Port A (Grove)", PORT_A):
        pass
    page.fill(add_rows("M5-Bus", FREE[len(PORT_A) :]))
    page.every(LOOK_EVERY_MS, refresh)
    page.on_return = refresh
