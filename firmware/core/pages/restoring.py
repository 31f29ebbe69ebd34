"""The page that stands while a computer restores a backup."""

from typing import TYPE_CHECKING

from ui import icons, theme, widgets

if TYPE_CHECKING:
    from firmware.parts import SafeParts
    from ui.page import Page

ADVICE = "Keep the cable in. The device starts again by itself when that is done."


def build(page: Page, parts: SafeParts) -> None:
    look = {"flex_grow": 1, "pad_hor": theme.SPACE_9, "pad_gap": theme.SPACE_SMALL}
    emblem = widgets.centered(page.root, **look)
    widgets.badge(emblem, icons.LAPTOP, theme.PRIMARY)
    widgets.paragraph(emblem, "Restoring a backup", "title", pad_top=theme.SPACE_5)
    widgets.paragraph(emblem, ADVICE, "body", theme.MUTED)
