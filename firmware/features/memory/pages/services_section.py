"""The switch in AI services that lets the model learn from chats."""

from typing import TYPE_CHECKING

from firmware.features.memory.declared import CONSOLIDATE_MEMORY
from ui import icons, pickers, theme, widgets
from ui.settings.store import save

if TYPE_CHECKING:
    import lvgl as lv

    from firmware.parts import Parts
    from ui.page import Page

_ABOUT = "Ask the model, while the device is idle, what in your chats is worth keeping."


def build(page: Page, parts: Parts, body: lv.obj) -> None:
    is_on = parts.settings[CONSOLIDATE_MEMORY]
    widgets.caption(body, "Memory")
    card = widgets.card(
        body, radius=theme.RADIUS_CONTROL, pad_ver=theme.ROW_PAD, pad_right=theme.SPACE_SMALL
    )
    row = widgets.row(card, pad_gap=theme.SPACE_6)
    widgets.label(row, icons.BRAIN, "icon", theme.ACCENT)
    texts = widgets.column(row, flex_grow=1, pad_gap=theme.SPACE_HALF)
    widgets.line(texts, "Learn from chats")
    widgets.paragraph(texts, _ABOUT, "small", theme.MUTED)
    pickers.switch(row, is_on, lambda: save(page, parts.settings, consolidate_memory=not is_on))
