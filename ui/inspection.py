"""A description of what is on the screen, for scripts and tests. A secret field gives no text."""

from typing import Iterator

import lvgl as lv

from system.text import clip
from ui import icons, numbers
from ui.field import SECRET

MAX_TEXT_BYTES = 4000

_TYPES = (
    "label",
    "button",
    "textarea",
    "spangroup",
    "slider",
    "roller",
    "switch",
    "spinner",
    "canvas",
)
_ICON_NAMES = {getattr(icons, name): name.lower() for name in dir(icons) if name.isupper()}


def describe(roots: list[lv.obj], with_scrolled_away: bool = False) -> Iterator[dict[str, object]]:
    """Each widget that has text or takes touches, back to front, in screen pixels.

    `x`, `y`, `w` and `h` are the part that shows: `w` and `h` are 0 if it is scrolled away.
    """
    area = lv.area_t()
    for root in roots:
        root.update_layout()
        waiting = [(root, (0, 0, root.get_width(), root.get_height()))]
        while waiting:
            widget, within = waiting.pop()
            if widget.has_flag(lv.obj.FLAG.HIDDEN):
                continue
            widget.get_coords(area)
            left, top = max(area.x1, within[0]), max(area.y1, within[1])
            right, bottom = min(area.x2 + 1, within[2]), min(area.y2 + 1, within[3])
            shows = left < right and top < bottom
            if not shows and not with_scrolled_away:
                continue
            node = _node(widget)
            if widget is not root and len(node) > 1:
                size = (right - left, bottom - top) if shows else (0, 0)
                yield node | {"x": left, "y": top, "w": size[0], "h": size[1]}
            if node["type"] in ("obj", "button"):  # The label inside a field holds its secret.
                for index in range(widget.get_child_count() - 1, -1, -1):
                    waiting.append((widget.get_child(index), (left, top, right, bottom)))


def count(roots: list[lv.obj]) -> int:
    """How many widgets exist, shown or not."""
    total, waiting = 0, list(roots)
    while waiting:
        widget = waiting.pop()
        total += 1
        if not isinstance(widget, lv.spangroup):  # Its `get_child` gives spans.
            waiting += [widget.get_child(index) for index in range(widget.get_child_count())]
    return total


def _node(widget: lv.obj) -> dict[str, object]:
    kind = next((name for name in _TYPES if isinstance(widget, getattr(lv, name))), "obj")
    node: dict[str, object] = {"type": kind}
    text = ""
    if kind == "textarea":
        node["placeholder"] = widget.get_placeholder_text()
        node["secret"] = widget.has_flag(SECRET) or widget.get_password_mode()
        text = "" if node["secret"] else widget.get_text()
    elif kind == "label":
        text = widget.get_text()
    elif kind == "spangroup":
        text = "".join(widget.get_child(i).get_text() for i in range(widget.get_span_count()))
    elif kind == "slider":
        node["value"] = widget.get_value()
    elif kind == "roller":
        node["value"] = widget.get_selected()
    if text in _ICON_NAMES:
        node["icon"] = _ICON_NAMES[text]
    elif text:
        node["text"] = clip(numbers.as_written(text), MAX_TEXT_BYTES)
    if widget.has_flag(lv.obj.FLAG.CLICKABLE):
        node["enabled"] = not widget.has_state(lv.STATE.DISABLED)
        if widget.is_scrolling():
            node["scrolling"] = True
    return node
