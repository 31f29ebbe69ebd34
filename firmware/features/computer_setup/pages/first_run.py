"""Offers this way of setting up at the first run."""

from typing import TYPE_CHECKING, Callable

if TYPE_CHECKING:
    from firmware.parts import Parts
    from ui.page import Page

TITLE = "Set up from a phone"


def build(page: Page, parts: Parts, offer: Callable[..., None]) -> None:
    offer(TITLE, "firmware.features.computer_setup.pages.computer", TITLE)
