"""The rows, in Power and in Display, that say when the screen turns off, and what wakes it."""

from typing import TYPE_CHECKING

from firmware.features.power.declared import (
    LIFT_TO_WAKE,
    NIGHT_FROM_HOUR,
    NIGHT_UNTIL_HOUR,
    SLEEP_ON_BATTERY_S,
    SLEEP_ON_USB_S,
    STAY_ON_CHARGING,
)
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
_ABOUT_STAYING = "It returns to the home screen, and dims at night."
_DELAYS_S = (30, 60, 120, 300, 600, 1800, 0)


def build(page: Page, parts: Parts, body: lv.obj) -> None:
    settings = parts.settings
    widgets.caption(body, "Turn the screen off. The agent and its schedules go on running.")
    timers = widgets.stack(body)

    def show_timers() -> None:
        timers.clean()
        for setting, title in _TIMERS:
            choose = page.opener(_choose, settings, setting, title)
            if not (setting is SLEEP_ON_USB_S and settings[STAY_ON_CHARGING]):
                widgets.list_row(timers, title, choose, _delay(settings[setting]))
        _switch(page, settings, timers, STAY_ON_CHARGING, "Stay on while charging", _ABOUT_STAYING)
        if settings[STAY_ON_CHARGING]:
            start, end = settings[NIGHT_FROM_HOUR], settings[NIGHT_UNTIL_HOUR]
            hours = "Never" if start == end else f"{start:02}:00 to {end:02}:00"
            widgets.list_row(timers, "Dim at night", page.opener(_choose_night, settings), hours)
        _switch(page, settings, timers, LIFT_TO_WAKE, "Lift to wake", _ABOUT_LIFT)

    show_timers()
    page.after((SETTINGS_CHANGED,), show_timers)


def _switch(
    page: Page, settings: Settings, parent: lv.obj, setting: Setting[bool], title: str, about: str
) -> None:
    def toggle() -> bool:
        return save(page, settings, **{setting.key: not settings[setting]})

    card = widgets.card(
        parent, radius=theme.RADIUS_CONTROL, pad_ver=theme.ROW_PAD, pad_right=theme.SPACE_SMALL
    )
    row = widgets.row(card, pad_gap=theme.SPACE_6)
    texts = widgets.column(row, flex_grow=1, pad_gap=theme.SPACE_HALF)
    widgets.line(texts, title)
    widgets.paragraph(texts, about, "small", theme.MUTED)
    pickers.switch(row, settings[setting], toggle)


def _choose(page: Page, settings: Settings, setting: Setting[int], title: str) -> None:
    body = page.layout(title)
    widgets.caption(body, "When the screen turns off, if nobody touches it.")
    for seconds in _DELAYS_S:
        option(page, body, settings, setting, seconds, _delay(seconds))


def _choose_night(page: Page, settings: Settings) -> None:
    body = page.layout("Dim at night")
    widgets.caption(body, "A touch or an alarm brightens it. The same hour twice never dims it.")
    row, hours = widgets.row(body), [f"{hour:02}:00" for hour in range(24)]
    start = pickers.wheel(row, hours, settings[NIGHT_FROM_HOUR])
    widgets.label(row, "to")
    end = pickers.wheel(row, hours, settings[NIGHT_UNTIL_HOUR])

    def keep() -> None:
        if save(
            page,
            settings,
            night_from_hour=start.get_selected(),
            night_until_hour=end.get_selected(),
        ):
            page.close()

    widgets.button(page.footer(), "Save", keep)


def _delay(seconds: int) -> str:
    if not seconds:
        return "Never"
    count, unit = (seconds, "second") if seconds % 60 else (seconds // 60, "minute")
    return "After " + wording.count(count, unit)
