"""The page that fetches a package, and offers to install it."""

from typing import TYPE_CHECKING

from firmware.features.app_pushes.packages import Packages
from firmware.features.app_pushes.pages import review

if TYPE_CHECKING:
    from firmware.parts import Parts
    from ui.page import Page


def build(page: Page, parts: Parts, address: str) -> None:
    installer = parts.feature(Packages).installer
    review.offer(page, page.layout("Shared app"), installer, lambda: installer.download(address))
