"""How bright the screen is, and when it turns off."""

from typing import TYPE_CHECKING, Any

from firmware.features.power.pages import power
from system import keys
from ui import icons
from ui.settings import levels

if TYPE_CHECKING:
    from ui.page import Page
    from ui.parts import ScreenParts


def summary(parts: ScreenParts) -> str:
    return f"{parts.settings[keys.BRIGHTNESS]}%"


def build(page: "Page", parts: Any) -> None:
    body = page.layout("Display")
    preview = parts.board.display.set_backlight
    levels.slider(page, body, parts.settings, "brightness", icons.BRIGHTNESS, 5, preview)
    power.sleep_timers(page, body, parts)
