"""The row in safe mode that opens Updates."""

from typing import TYPE_CHECKING

from firmware.features.updates.pages import updates
from ui import icons, widgets

if TYPE_CHECKING:
    import lvgl as lv

    from firmware.parts import SafeParts
    from ui.page import Page


def build(page: Page, parts: SafeParts, body: lv.obj) -> None:
    about = "Look for newer firmware"
    widgets.list_row(body, "Updates", page.opener(updates.build, parts), about, icons.REFRESH)
