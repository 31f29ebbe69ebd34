"""The rows, in Power and in Display, that say when the screen turns off, and what wakes it."""

from typing import TYPE_CHECKING

from firmware.features.power.declared import LIFT_TO_WAKE, SLEEP_ON_BATTERY_S, SLEEP_ON_USB_S
from system.events import SETTINGS_CHANGED
from ui import pickers, theme, widgets, wording
from ui.settings.store import option, save

if TYPE_CHECKING:
    import lvgl as lv

    from firmware.parts import Parts
    from system.setting import Setting
    from system.settings import Settings
    from ui.page import Page

_TIMERS = ((SLEEP_ON_BATTERY_S, "On battery"), (SLEEP_ON_USB_S, "On USB power"))
_ABOUT_LIFT = "The motion sensor then stays on, which uses a little more power."
_DELAYS_S = (30, 60, 120, 300, 600, 1800, 0)


def build(page: Page, parts: Parts, body: lv.obj) -> None:
    settings = parts.settings
    widgets.caption(body, "Turn the screen off. The agent and its schedules go on running.")
    timers = widgets.stack(body)

    def show_timers() -> None:
        timers.clean()
        for setting, title in _TIMERS:
            choose = page.opener(_choose, settings, setting, title)
            widgets.list_row(timers, title, choose, _delay(settings[setting]))
        _lift_switch(page, settings, timers)

    show_timers()
    page.after((SETTINGS_CHANGED,), show_timers)


def _lift_switch(page: Page, settings: Settings, parent: lv.obj) -> None:
    def toggle() -> bool:
        return save(page, settings, lift_to_wake=not settings[LIFT_TO_WAKE])

    card = widgets.card(
        parent, radius=theme.RADIUS_CONTROL, pad_ver=theme.ROW_PAD, pad_right=theme.SPACE_SMALL
    )
    row = widgets.row(card, pad_gap=theme.SPACE_6)
    texts = widgets.column(row, flex_grow=1, pad_gap=theme.SPACE_HALF)
    widgets.line(texts, "Lift to wake")
    widgets.paragraph(texts, _ABOUT_LIFT, "small", theme.MUTED)
    pickers.switch(row, settings[LIFT_TO_WAKE], toggle)


def _choose(page: Page, settings: Settings, setting: Setting[int], title: str) -> None:
    body = page.layout(title)
    widgets.caption(body, "When the screen turns off, if nobody touches it.")
    for seconds in _DELAYS_S:
        option(page, body, settings, setting, seconds, _delay(seconds))


def _delay(seconds: int) -> str:
    if not seconds:
        return "Never"
    count, unit = (seconds, "second") if seconds % 60 else (seconds // 60, "minute")
    return "After " + wording.count(count, unit)
