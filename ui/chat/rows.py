"""The widget for each kind of row in a conversation."""

from typing import Any

import lvgl as lv

from ui import icons, theme, widgets, wording
from ui.chat.progress import Worklog
from ui.markdown.view import MarkdownView

USER_BUBBLE_MAX_PX = 560
_BUBBLE: dict[str, Any] = {"pad_hor": theme.SPACE_LARGE, "pad_ver": 22, "radius": theme.RADIUS_CARD}


def build(parent: Any, row: dict[str, Any]) -> tuple[Any, MarkdownView | None]:
    """The widget and, for a reply, the view that has yet to draw it."""
    if row["role"] == "assistant":
        bubble, view = reply(parent)
        view.feed(row["content"] + "\n")
        return bubble, view
    return {"user": _message, "work": _work, "notice": _notice}[row["role"]](parent, row), None


def reply(parent: Any) -> tuple[Any, MarkdownView]:
    bubble = widgets.box(parent, bg_color=theme.SURFACE, **_BUBBLE)
    return bubble, MarkdownView(bubble)


def _message(parent: Any, row: dict[str, Any]) -> Any:
    line = widgets.row(parent, flex_main_place=lv.FLEX_ALIGN.END, pad_top=8)
    # The padding is the box's: LVGL leaves a label's own out when it wraps to `max_width`.
    widgets.label(
        widgets.box(line, width=widgets.FIT, bg_color=theme.PRIMARY, **_BUBBLE),
        row["content"].replace("\r\n", "\n"),
        max_width=USER_BUBBLE_MAX_PX - 2 * _BUBBLE["pad_hor"],
        text_line_space=theme.LINE_GAP,
    )
    return line


def _work(parent: Any, row: dict[str, Any]) -> Any:
    cell = widgets.column(
        parent, radius=theme.RADIUS_CARD, border_width=2, border_color=theme.SURFACE
    )
    head = widgets.touchable(
        cell, lambda: worklog.toggle(row["log"]), height=theme.TOUCH_MIN, pad_hor=24, radius=28
    )
    widgets.label(head, icons.TOOL, "icon", theme.MUTED)
    steps, took = wording.count(row["steps"], "step"), wording.duration(row["elapsed_ms"])
    widgets.line(head, f"{steps} in {took}", "small", theme.MUTED, flex_grow=1)
    worklog = Worklog(cell, head)
    return cell


def _notice(parent: Any, row: dict[str, Any]) -> Any:
    is_error = row["outcome"] == "error"
    icon, color = (icons.ALERT, theme.DANGER) if is_error else (icons.STOP, theme.MUTED)
    border = theme.DANGER if is_error else theme.SURFACE
    notice = widgets.row(parent, border_width=2, border_color=border, **(_BUBBLE | {"pad_hor": 24}))
    widgets.label(notice, icon, "icon", color)
    widgets.paragraph(
        notice, row["content"], "body", theme.TEXT if is_error else color, flex_grow=1
    )
    return notice
