"""The rows, in Power and in Display, that say when the screen turns off."""

from typing import TYPE_CHECKING

from firmware.features.power.declared import SLEEP_ON_BATTERY_S, SLEEP_ON_USB_S
from system.events import SETTINGS_CHANGED
from ui import widgets, wording
from ui.settings.store import option

if TYPE_CHECKING:
    import lvgl as lv

    from firmware.parts import Parts
    from system.setting import Setting
    from system.settings import Settings
    from ui.page import Page

_TIMERS = ((SLEEP_ON_BATTERY_S, "On battery"), (SLEEP_ON_USB_S, "On USB power"))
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

    show_timers()
    page.after((SETTINGS_CHANGED,), show_timers)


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
