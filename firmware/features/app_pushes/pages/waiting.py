"""The rows, on the Updates page, of the pushed apps that wait."""

from typing import TYPE_CHECKING, Callable

from firmware.features.app_pushes.banners import REVIEW_PAGE
from firmware.features.app_pushes.declared import PACKAGES_CHANGED
from firmware.features.app_pushes.packages import Packages
from ui import icons, widgets

if TYPE_CHECKING:
    import lvgl as lv

    from firmware.parts import Parts
    from ui.page import Page

    Draw = Callable[[lv.obj], object]


def build(page: Page, parts: Parts, add_rows: Callable[[Draw, tuple[str, ...]], None]) -> None:
    def add_row(body: lv.obj, name: str) -> None:
        def review() -> None:
            page.push(page.shell.build, REVIEW_PAGE, name)

        widgets.list_row(body, name, review, "A pushed app waits for you", icons.SHIELD)

    def draw(body: lv.obj) -> None:
        for name in parts.feature(Packages).waiting():
            add_row(body, name)

    add_rows(draw, (PACKAGES_CHANGED,))
