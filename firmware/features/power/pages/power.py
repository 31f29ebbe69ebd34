"""The battery, when the screen sleeps, and turning the device off."""

from typing import TYPE_CHECKING

from drivers.devices import Unavailable
from drivers.events import BATTERY
from firmware.features.power.pages import sleep_timers
from firmware.features.power.power import Power
from ui import theme, widgets

if TYPE_CHECKING:
    from firmware.parts import Parts
    from ui.page import Page

_STATES = {
    "charging": "Charging",
    "discharging": "On battery",
    "idle": "On USB power",
    "absent": "No battery is fitted",
    "unknown": "The battery cannot be read",
}

FOLLOWS = (BATTERY,)


def summary(parts: Parts) -> str:
    battery = parts.feature(Power).battery
    charge = "" if battery["percent"] is None else f" · {battery['percent']}%"
    return _STATES[battery["state"]] + charge


def build(page: "Page", parts: Parts) -> None:
    body, power = page.layout("Power"), parts.feature(Power)
    card = widgets.card(body, pad_gap=theme.SPACE_1)
    charge = widgets.label(card, "", "title")
    state = widgets.paragraph(card, "", "body", theme.MUTED)
    sleep_timers.build(page, parts, body)

    def show_battery() -> None:
        battery = power.battery
        widgets.show(charge, battery["percent"] is not None)
        charge.set_text(f"{battery['percent']}%")
        state.set_text(_STATES[battery["state"]])

    def sleep() -> None:
        if not power.sleep():
            page.complain("The screen stays on while the camera or the microphone is in use.")

    def turn_off() -> None:
        try:
            power.turn_off()
        except Unavailable as reason:
            page.complain(reason.message)

    def confirm() -> None:
        text = "Tasks stop, and no schedule or alarm runs until you press the power button."
        page.shell.dialog.confirm("Turn the device off?", text, "Keep on", "Turn off", turn_off)

    footer = page.footer()
    widgets.button(footer, "Sleep now", sleep, "secondary", flex_grow=1)
    widgets.button(footer, "Power off", confirm, "danger", flex_grow=1)
    show_battery()
    page.after((BATTERY,), show_battery)
