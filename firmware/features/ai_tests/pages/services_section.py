"""The row in AI services that opens AI Tests."""

from typing import TYPE_CHECKING

from ui import icons, widgets

if TYPE_CHECKING:
    import lvgl as lv

    from firmware.parts import Parts
    from ui.page import Page


def build(page: Page, parts: Parts, body: lv.obj) -> None:
    def open_tests() -> None:
        page.push(page.shell.build, "firmware.features.ai_tests.pages.ai_tests")

    widgets.list_row(body, "AI Tests", open_tests, "Speed, tools and token usage", icons.GAUGE)
