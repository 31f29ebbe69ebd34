"""The Display page: the brightness, and the sections that features add."""

from typing import TYPE_CHECKING

from system import keys
from ui import frames, icons
from ui.settings import levels

if TYPE_CHECKING:
    from ui.page import Page
    from ui.parts import ScreenParts


def summary(parts: ScreenParts) -> str:
    return f"{parts.settings[keys.BRIGHTNESS]}%"


def build(page: Page, parts: ScreenParts) -> None:
    body = page.layout("Display")
    preview = page.shell.display.set_backlight
    levels.slider(page, body, parts.settings, keys.BRIGHTNESS, icons.BRIGHTNESS, 5, preview)
    page.shell.build_sections(page, frames.DISPLAY, body)
