"""The Display page: the brightness, the orientation, and the sections that features add."""

from typing import TYPE_CHECKING

from system import keys
from system.events import SETTINGS_CHANGED
from ui import frames, icons, widgets
from ui.settings import levels
from ui.settings.store import option

if TYPE_CHECKING:
    from system.settings import Settings
    from ui.page import Page
    from ui.parts import ScreenParts

_ORIENTATIONS = (
    ("portrait", "Portrait", ""),
    ("landscape", "Landscape", ""),
    ("landscape_flipped", "Landscape, the other way up", ""),
    ("auto", "Automatic", "It turns as you turn the device."),
)


def summary(parts: ScreenParts) -> str:
    return f"{parts.settings[keys.BRIGHTNESS]}%"


def build(page: Page, parts: ScreenParts) -> None:
    body = page.layout("Display")
    preview = page.shell.display.set_backlight
    levels.slider(page, body, parts.settings, keys.BRIGHTNESS, icons.BRIGHTNESS, 5, preview)
    holder = widgets.column(body)

    def show_orientation() -> None:
        chosen = parts.settings[keys.ORIENTATION]
        title = next(title for value, title, _ in _ORIENTATIONS if value == chosen)
        holder.clean()
        widgets.list_row(holder, "Orientation", page.opener(_choose, parts.settings), title)

    show_orientation()
    page.after((SETTINGS_CHANGED,), show_orientation)
    page.shell.build_sections(page, frames.DISPLAY, body)


def _choose(page: Page, settings: Settings) -> None:
    body = page.layout("Orientation")
    widgets.caption(body, "Camera, Level and your own apps are always in portrait.")
    for value, title, detail in _ORIENTATIONS:
        option(page, body, settings, keys.ORIENTATION, value, title, detail)
