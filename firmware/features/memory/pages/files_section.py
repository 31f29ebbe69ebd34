"""The row in Files that leads to the memory."""

from typing import TYPE_CHECKING

from ui import icons, widgets

if TYPE_CHECKING:
    import lvgl as lv

    from firmware.parts import Parts
    from ui.page import Page


def build(page: Page, parts: Parts, body: lv.obj) -> None:
    listing = page.opener(page.shell.build, __name__.rpartition(".")[0] + ".listing")
    widgets.list_row(body, "Memory", listing, "What the agent has learnt", icons.BOOK)
