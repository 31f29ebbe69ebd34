"""A card that prepares the owner for the browser's warning, with the fingerprint to compare."""

from typing import TYPE_CHECKING

import lvgl as lv

from ui import theme, widgets

if TYPE_CHECKING:
    from channels.lan.lan import Lan
    from ui.page import Page

_WARNING = (
    "A browser will warn of the device's own certificate. Go on if its SHA-256 fingerprint is"
)
_DIGITS_IN_LINE = 32
_DIGITS_IN_GROUP = 8


def fingerprint_card(page: Page, parent: lv.obj, lan: Lan) -> None:
    card = widgets.card(parent, pad_gap=theme.SPACE_2)
    widgets.paragraph(card, _WARNING, "small")
    shown = widgets.paragraph(card, "\n", "mono", theme.ACCENT)

    async def fill() -> None:
        lines = _cut(await lan.certificate.fingerprint(), _DIGITS_IN_LINE)
        shown.set_text("\n".join(" ".join(_cut(line, _DIGITS_IN_GROUP)) for line in lines))

    filling = page.spawn(fill)
    shown.add_event_cb(lambda _: filling.cancel(), lv.EVENT.DELETE, None)


def _cut(text: str, size: int) -> list[str]:
    return [text[at : at + size] for at in range(0, len(text), size)]
