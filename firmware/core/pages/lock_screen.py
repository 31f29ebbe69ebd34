"""The lock screen: the time, and the keypad. It shows nothing of the owner's."""

import asyncio
from typing import TYPE_CHECKING, Callable

from firmware.core.pages import factory_reset
from system import pin
from system.events import BOOTED
from ui import frames, icons, theme, widgets, wording
from ui.pin_pad import PinPad

if TYPE_CHECKING:
    from firmware.parts import SafeParts
    from ui.page import Page

CLOCK_REFRESH_MS = 1000
SETTLE_MS = 400  # So that a double tap on the last key cannot land on an approval behind it.


def build(page: Page, parts: SafeParts) -> None:
    shell = page.shell

    def show_time() -> None:
        widgets.set_text(time, wording.time_of_day(parts.clock))
        widgets.set_text(date, wording.today(parts.clock) if parts.clock.is_set else "")
        for tick in ticks:
            tick()

    def add_sections() -> None:
        shell.build_sections(page, frames.LOCKED, head, ticks)

    async def reveal() -> None:
        await asyncio.sleep_ms(SETTLE_MS)
        shell.unlock()

    def take(digits: str) -> None:
        pin.check(digits)
        pad.ask("Unlocked", None)
        page.spawn(reveal)

    head = widgets.centered(page.root, pad_top=theme.SPACE_12, pad_gap=theme.SPACE_3)
    widgets.label(head, icons.LOCK, "icon", theme.MUTED)
    time = widgets.label(head, "", "numerals")
    date = widgets.label(head, "", "body", theme.MUTED)
    ticks: list[Callable[[], None]] = []
    add_sections()
    page.after((BOOTED,), add_sections)  # At the start it locks before any feature is there.
    pad = PinPad(page, page.root)
    pad.ask("Enter the PIN", take)
    foot = widgets.centered(page.root, pad_bottom=theme.SPACE_LARGE)
    look = {"width": theme.LONE_BUTTON, "height": theme.TOUCH_MIN}
    forgot = widgets.touchable(
        foot, lambda: shell.lock(factory_reset.__name__), flex_main_place=widgets.CENTER, **look
    )
    widgets.label(forgot, "Forgot the PIN?", "body", theme.ACCENT)
    page.split(page.root, pad.frame)
    show_time()
    page.every(CLOCK_REFRESH_MS, show_time)
