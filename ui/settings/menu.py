"""The list of settings, made of the rows that the core and the features have added."""

from typing import TYPE_CHECKING

import lvgl as lv

from system.events import SETTINGS_CHANGED
from ui import frames, icons, theme, widgets

if TYPE_CHECKING:
    from ui.frames import SettingsRow
    from ui.page import Page
    from ui.parts import ScreenParts

_ICON_WIDTH = 60
_TITLE_X = theme.SPACE_LARGE + _ICON_WIDTH + theme.SPACE_2


def build(page: Page, parts: ScreenParts) -> None:
    body, shell = page.layout("Settings"), page.shell
    summaries = []
    followed = {SETTINGS_CHANGED}

    def add_row(card: lv.obj, row: SettingsRow) -> None:
        if card.get_child_count():
            rule = widgets.box(card, pad_left=_TITLE_X, pad_right=theme.SPACE_LARGE)
            widgets.box(rule, height=theme.HAIRLINE, bg_color=theme.RAISED)
        look = {
            "height": theme.TOUCH_MIN,
            "pad_left": theme.SPACE_LARGE,
            "pad_right": theme.SPACE_SMALL,
            "pad_gap": theme.SPACE_2,
        }
        line = widgets.touchable(card, page.opener(shell.build, row.module), **look)
        widgets.label(line, row.icon, "icon", theme.ACCENT, width=_ICON_WIDTH)
        widgets.label(line, row.title, pad_right=theme.SPACE_2)
        value = widgets.line(
            line, "", "small", theme.MUTED, flex_grow=1, text_align=lv.TEXT_ALIGN.RIGHT
        )
        widgets.label(line, icons.FORWARD, "icon", theme.MUTED)
        module = frames.load(row.module)
        if hasattr(module, "summary"):
            summaries.append((value, module.summary))
            followed.update(getattr(module, "FOLLOWS", ()))

    def refresh() -> None:
        for value, summary in summaries:
            widgets.set_text(value, widgets.printable(summary(parts)))

    for heading in frames.GROUPS:
        group = widgets.column(body, pad_gap=theme.SPACE_2)
        widgets.caption(group, heading)
        card = widgets.card(group, radius=theme.RADIUS_CONTROL, pad_all=0, pad_gap=0)
        for row in shell.rows:
            if row.group == heading:
                add_row(card, row)
    refresh()
    page.on_return = refresh
    page.after(tuple(followed), refresh)
