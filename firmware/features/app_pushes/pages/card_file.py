"""What Files shows of a package on the card."""

from typing import TYPE_CHECKING

from firmware.features.app_pushes.packages import Packages
from firmware.features.app_pushes.pages import review

if TYPE_CHECKING:
    import lvgl as lv

    from firmware.features.app_pushes.package import Package
    from firmware.parts import Parts
    from ui.page import Page


def build(page: Page, parts: Parts, body: lv.obj, path: str) -> None:
    installer = parts.feature(Packages).installer

    async def load() -> Package:
        return installer.load(path)

    review.offer(page, body, installer, load)
