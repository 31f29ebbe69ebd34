"""The list of settings, made of the rows that the core and the features have added."""

from typing import TYPE_CHECKING, Any

import lvgl as lv

from system.events import SETTINGS_CHANGED
from ui import frames, icons, theme, widgets

if TYPE_CHECKING:
    from ui.frames import SettingsRow
    from ui.page import Page
    from ui.parts import ScreenParts


def build(page: Page, parts: ScreenParts) -> None:
    body, shell = page.layout("Settings"), page.shell
    summaries = []
    followed = {SETTINGS_CHANGED}

    def add_row(card: Any, row: SettingsRow) -> None:
        if card.get_child_count():
            rule = widgets.box(card, pad_left=96, pad_right=theme.SPACE_LARGE)
            widgets.box(rule, height=2, bg_color=theme.RAISED)
        look = {"height": theme.TOUCH_MIN, "pad_left": 28, "pad_right": 16, "pad_gap": 8}
        line = widgets.touchable(card, lambda: page.push(shell.build, row.module), **look)
        widgets.label(line, row.icon, "icon", theme.ACCENT, width=60)
        widgets.label(line, row.title, pad_right=8)
        right = {"flex_grow": 1, "text_align": lv.TEXT_ALIGN.RIGHT}
        value = widgets.line(line, "", "small", theme.MUTED, **right)
        widgets.label(line, icons.FORWARD, "icon", theme.MUTED)
        module = frames.load(row.module)
        if hasattr(module, "summary"):
            summaries.append((value, module.summary))
            followed.update(getattr(module, "FOLLOWS", ()))

    def refresh() -> None:
        for value, summary in summaries:
            widgets.set_text(value, widgets.printable(summary(parts)))

    for heading in frames.GROUPS:
        group = widgets.column(body, pad_gap=8)
        widgets.caption(group, heading)
        card = widgets.card(group, radius=theme.RADIUS_CONTROL, pad_all=0, pad_gap=0)
        for row in shell.rows:
            if row.group == heading:
                add_row(card, row)
    refresh()
    page.on_return = refresh
    page.after(tuple(followed), refresh)
