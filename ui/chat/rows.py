"""The widget for each kind of row in a conversation."""

from typing import TYPE_CHECKING

import lvgl as lv

from ui import icons, theme, widgets, wording
from ui.chat.progress import Worklog
from ui.markdown.view import MarkdownView

if TYPE_CHECKING:
    from memory.messages import Message

_BUBBLE_PAD = 22
_BUBBLE = {"pad_hor": theme.SPACE_LARGE, "pad_ver": _BUBBLE_PAD, "radius": theme.RADIUS_CARD}


def build(parent: lv.obj, row: Message) -> tuple[lv.obj, MarkdownView | None]:
    """The widget and, for a reply, the view that has yet to draw it."""
    if row["role"] == "assistant":
        bubble, view = reply(parent)
        view.feed(row["content"] + "\n")
        return bubble, view
    if row["role"] == "user":
        return message(parent, row["content"]), None
    if row["role"] == "byline":
        byline = widgets.paragraph(parent, row["content"], "small", theme.MUTED)
        return widgets.styled(byline, pad_hor=theme.SPACE_LARGE), None
    if row["role"] == "work":
        return _work(parent, row), None
    return notice(parent, row["content"], row["outcome"] == "error"), None


def slot(parent: lv.obj) -> lv.obj:
    """Holds one row, and below it any receipts."""
    return widgets.column(parent, pad_gap=theme.SPACE_2)


def reply(parent: lv.obj) -> tuple[lv.obj, MarkdownView]:
    bubble = widgets.box(parent, bg_color=theme.SURFACE, **_BUBBLE)
    return bubble, MarkdownView(bubble)


def message(parent: lv.obj, text: str, color: int = theme.PRIMARY) -> lv.obj:
    max_width = lv.screen_active().get_width() * 7 // 9
    line = widgets.row(parent, flex_main_place=lv.FLEX_ALIGN.END, pad_top=theme.SPACE_2)
    # The padding is the box's: LVGL leaves a label's own out when it wraps to `max_width`.
    widgets.label(
        widgets.box(line, width=widgets.FIT, bg_color=color, **_BUBBLE),
        text.replace("\r\n", "\n"),
        max_width=max_width - 2 * _BUBBLE["pad_hor"],
        text_line_space=theme.LINE_GAP,
    )
    return line


def _work(parent: lv.obj, row: Message) -> lv.obj:
    cell = widgets.outlined(widgets.column(parent, radius=theme.RADIUS_CARD), theme.SURFACE)
    look = {
        "height": theme.TOUCH_MIN,
        "pad_hor": theme.SPACE_6,
        "radius": theme.RADIUS_CARD - theme.HAIRLINE,
    }
    head = widgets.touchable(cell, lambda: worklog.toggle(row["log"]), **look)
    widgets.label(head, icons.TOOL, "icon", theme.MUTED)
    steps, took = wording.count(row["steps"], "step"), wording.duration(row["elapsed_ms"])
    widgets.line(head, f"{steps} in {took}", "small", theme.MUTED, flex_grow=1)
    worklog = Worklog(cell, head)
    return cell


def notice(parent: lv.obj, text: str, is_error: bool) -> lv.obj:
    icon, color = (icons.ALERT, theme.DANGER) if is_error else (icons.STOP, theme.MUTED)
    line = widgets.row(parent, **(_BUBBLE | {"pad_hor": theme.SPACE_6}))
    widgets.label(line, icon, "icon", color)
    widgets.paragraph(line, text, "body", theme.TEXT if is_error else color, flex_grow=1)
    return widgets.outlined(line, theme.DANGER if is_error else theme.SURFACE)
