"""The battery, when the screen sleeps, and turning the device off."""

from typing import TYPE_CHECKING, Any

from drivers.devices import Unavailable
from drivers.events import BATTERY
from ui import icons, theme, widgets
from ui.settings.store import save

if TYPE_CHECKING:
    from ui.page import Page

_STATES = {
    "charging": "Charging",
    "discharging": "On battery",
    "idle": "On USB power",
    "absent": "No battery is fitted",
    "unknown": "The battery cannot be read",
}
_TIMERS = (("sleep_on_battery_s", "On battery"), ("sleep_on_usb_s", "On USB power"))
_DELAYS_S = (30, 60, 120, 300, 600, 1800, 0)

FOLLOWS = (BATTERY,)


def summary(parts: Any) -> str:
    battery = parts.power.battery
    charge = "" if battery["percent"] is None else f" · {battery['percent']}%"
    return _STATES[battery["state"]] + charge


def build(page: "Page", parts: Any) -> None:
    body = page.layout("Power")
    card = widgets.card(body, pad_gap=4)
    charge = widgets.label(card, "", "title")
    state = widgets.paragraph(card, "", "body", theme.MUTED)
    sleep_timers(page, body, parts)

    def show_battery() -> None:
        battery = parts.power.battery
        widgets.show(charge, battery["percent"] is not None)
        charge.set_text(f"{battery['percent']}%")
        state.set_text(_STATES[battery["state"]])

    def sleep() -> None:
        if not parts.power.sleep():
            page.complain("The screen stays on while the camera or the microphone is in use.")

    def turn_off() -> None:
        try:
            parts.power.turn_off()
        except Unavailable as reason:
            page.complain(str(reason))

    def confirm() -> None:
        text = "Tasks stop, and no schedule or alarm runs until you press the power button."
        page.shell.dialog.confirm("Turn the device off?", text, "Keep on", "Turn off", turn_off)

    footer = page.footer()
    widgets.button(footer, "Sleep now", sleep, "secondary", flex_grow=1)
    widgets.button(footer, "Power off", confirm, "danger", flex_grow=1)
    show_battery()
    page.after(("battery",), show_battery)


def sleep_timers(page: "Page", body: Any, parts: Any) -> None:
    widgets.caption(body, "Turn the screen off. The agent and its schedules go on running.")
    timers = widgets.column(body, pad_gap=theme.SPACE_SMALL)

    def add_timer(key: str, title: str) -> None:
        delay = _delay(parts.settings.get(key))
        widgets.list_row(timers, title, lambda: page.push(_choose, parts, key, title), delay)

    def show_timers() -> None:
        timers.clean()
        for timer in _TIMERS:
            add_timer(*timer)

    show_timers()
    page.after(("settings_changed",), show_timers)


def _choose(page: "Page", parts: Any, key: str, title: str) -> None:
    body = page.layout(title)
    widgets.caption(body, "When the screen turns off, if nobody touches it.")

    def add(seconds: int) -> None:
        def choose() -> None:
            if save(page, parts.settings, **{key: seconds}):
                page.close()

        mark = icons.CHECK if seconds == parts.settings.get(key) else ""
        widgets.list_row(body, _delay(seconds), choose, mark=mark)

    for seconds in _DELAYS_S:
        add(seconds)


def _delay(seconds: int) -> str:
    if not seconds:
        return "Never"
    count, unit = (seconds, "second") if seconds % 60 else (seconds // 60, "minute")
    return f"After {count} {unit}{'' if count == 1 else 's'}"
