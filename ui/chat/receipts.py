"""What a turn really did. It stands outside the reply's bubble, where no model can draw."""

from typing import TYPE_CHECKING, Callable

import lvgl as lv

from agent.receipts import LATER, WARNING
from ui import icons, theme, widgets

if TYPE_CHECKING:
    from memory.messages import Message, ReceiptFacts

_OPEN_WIDTH = 132
_SIGNS = {LATER: (icons.BELL, theme.ACCENT), WARNING: (icons.ALERT, theme.WARNING)}


def show(parent: lv.obj, row: Message, open_app: Callable[[str], object]) -> None:
    """Adds the row's receipts and its caveat, if it has any."""
    for receipt in row.get("receipts", ()):
        _receipt(parent, receipt, open_app)
    if caveat := row.get("caveat"):
        widgets.paragraph(parent, caveat, "small", theme.MUTED, pad_hor=theme.SPACE_LARGE)


def _receipt(parent: lv.obj, receipt: ReceiptFacts, open_app: Callable[[str], object]) -> None:
    icon, color = _SIGNS.get(receipt["kind"], (icons.CHECKED, theme.SUCCESS))
    look = {"pad_left": theme.SPACE_6, "pad_right": theme.SPACE_3, "pad_ver": theme.SPACE_3}
    line = widgets.row(parent, radius=theme.RADIUS_CONTROL, **look)
    widgets.outlined(line, color if receipt["kind"] == WARNING else theme.BORDER)
    widgets.label(line, icon, "icon", color)
    widgets.paragraph(line, receipt["text"], "small", flex_grow=1)
    if app := receipt.get("app"):
        widgets.button(line, "Open", lambda: open_app(app), width=_OPEN_WIDTH)
