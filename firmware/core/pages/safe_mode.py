"""The page of safe mode: why the device is in it, and the ways out."""

from typing import TYPE_CHECKING

from firmware.core.pages import factory_reset
from ui import frames, icons, theme, widgets
from ui.settings import wifi

if TYPE_CHECKING:
    from firmware.parts import SafeParts
    from ui.page import Page

AMBER = 0xB7791F
WHAT_RUNS = "Apps, schedules and chat services are off. Your data is untouched."


def build(page: Page, parts: SafeParts) -> None:
    attempt = parts.attempt
    body = widgets.scroller(page.root)
    emblem = widgets.centered(body, pad_ver=theme.SPACE_10, pad_gap=theme.SPACE_SMALL)
    widgets.badge(emblem, icons.SHIELD, AMBER)
    widgets.paragraph(emblem, "Safe mode", "title", pad_top=theme.SPACE_5)
    widgets.paragraph(emblem, WHAT_RUNS, "body", theme.MUTED)

    card = widgets.card(body)
    if attempt.is_requested:
        widgets.paragraph(card, "A computer asked for it over USB.")
    else:
        widgets.paragraph(card, f"The last {attempt.failures} starts failed", "bold")
        widgets.paragraph(card, attempt.reason, "small", theme.MUTED)

    detail = "Join a network"
    widgets.list_row(body, "Wi-Fi", page.opener(wifi.build, parts), detail, icons.WIFI)
    page.shell.build_sections(page, frames.SAFE_MODE, body)
    reset = page.opener(factory_reset.build, parts)
    widgets.list_row(body, "Factory reset", reset, "Erase everything", icons.TRASH)
    widgets.caption(body, "USB still works: “tabclaw backup” saves your data to a computer.")

    async def restart() -> None:  # In a task, so that the touch that asked for it ends first.
        attempt.restart()

    widgets.button(page.footer(), "Restart normally", lambda: page.spawn(restart))
