"""Controls that choose a value: a switch, a row of tabs, and a wheel."""

from typing import Callable

import lvgl as lv

from ui import theme, widgets

_SWITCH_WIDTH, _KNOB_GAP = 100, 6
_KNOB = theme.SWITCH - 2 * _KNOB_GAP


def switch(parent: lv.obj, is_on: bool, action: Callable[[], object]) -> lv.obj:
    """It only shows `is_on`: the action changes what it stands for, and draws it anew."""
    shape = {"width": _SWITCH_WIDTH + theme.SPACE_5, "height": theme.TOUCH_MIN}
    target = widgets.touchable(parent, action, flex_main_place=widgets.CENTER, **shape)
    color = theme.SUCCESS if is_on else theme.BORDER
    side = lv.FLEX_ALIGN.END if is_on else lv.FLEX_ALIGN.START
    look = {"bg_color": color, "flex_main_place": side, "radius": lv.RADIUS_CIRCLE}
    track = widgets.row(target, width=_SWITCH_WIDTH, pad_all=_KNOB_GAP, **look)
    widgets.box(track, width=_KNOB, height=_KNOB, radius=lv.RADIUS_CIRCLE, bg_color=theme.TEXT)
    return target


def chip(parent: lv.obj, text: str, is_on: bool, action: Callable[[], object]) -> lv.obj:
    """One of a row of choices, which share its width by the length of their texts."""
    kind = "primary" if is_on else "secondary"
    return widgets.button(parent, text, action, kind, flex_grow=len(text) + 4, pad_hor=0)


def wheel(parent: lv.obj, options: list[str], selected: int, **look: object) -> lv.obj:
    """Read it with `get_selected()`."""
    surface = {"bg_color": theme.SURFACE, "radius": theme.RADIUS_CARD, "flex_grow": 1}
    text = {
        "text_font": "title",
        "text_align": lv.TEXT_ALIGN.CENTER,
        "text_line_space": 2 * theme.SPACE_SMALL,
    }
    widget = widgets.bare(lv.roller(parent), surface | text | {"text_color": theme.MUTED} | look)
    widgets.styled(widget, lv.PART.SELECTED, bg_color=theme.PRIMARY, text_color=theme.TEXT)
    widget.set_options("\n".join(options), lv.roller.MODE.NORMAL)
    widgets.when_turned(
        parent, lambda is_landscape: widget.set_visible_row_count(3 if is_landscape else 5)
    )
    widget.set_selected(selected, False)
    return widget
