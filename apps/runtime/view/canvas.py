"""A canvas, which keeps each of its draw operations as a small LVGL object.

So it needs no pixel buffer, and a new frame redraws only the operations that changed.
"""

import math
from typing import TYPE_CHECKING, Callable

import lvgl as lv

from apps.runtime import checks
from apps.runtime.view import look
from apps.runtime.view.widget import Widget
from system.pacing import Pacer
from ui import theme, widgets

if TYPE_CHECKING:
    from apps.runtime.view.widget import Op

MAX_OPS = 400
MAX_OP_TEXT_BYTES = 120
MAX_LINE_WIDTH = 64


def _degrees(value: object) -> int:
    return checks.integer(value, "an angle", -3600, 3600)


def _width(value: object) -> int:
    return checks.integer(value, "width", 1, MAX_LINE_WIDTH)


def _text(value: object) -> str:
    return checks.text(value, "text", MAX_OP_TEXT_BYTES)


_AT, _SIZE, _COLOR = look.position, look.length, look.color
# Each operation's fields, how each is checked, and the defaults of the last ones.
_OPS: dict[str, tuple[str, tuple[Callable[[object], object], ...], list[object]]] = {
    "rect": ("x, y, w, h, color[, radius]", (_AT, _AT, _SIZE, _SIZE, _COLOR, _SIZE), [0]),
    "circle": ("cx, cy, r, color", (_AT, _AT, _SIZE, _COLOR), []),
    "line": ("x1, y1, x2, y2, color[, width]", (_AT, _AT, _AT, _AT, _COLOR, _width), [2]),
    "arc": (
        "cx, cy, r, start, end, color[, width]",
        (_AT, _AT, _SIZE, _degrees, _degrees, _COLOR, _width),
        [8],
    ),
    "text": (
        "x, y, text, color[, role[, align]]",
        (_AT, _AT, _text, _COLOR, look.role, look.text_align),
        ["body", "center"],
    ),
}


class Canvas(Widget):
    kind = "canvas"
    fills_column = False

    def build(
        self, holder: lv.obj, w: object = 320, h: object = 320, on_tap: object = None
    ) -> None:
        self.obj = widgets.box(holder)
        self._shapes: list[lv.obj] = []
        self._given: list[object] = []  # The operations as the app wrote them, to compare quickly.
        self.set_size(w, h)
        self.listen_for_taps(on_tap)

    def whereabouts(self, x: int, y: int) -> tuple[int, ...]:
        left, top, _, _ = self.stage.box(self.obj)
        return x - left, y - top

    async def draw(self, ops: object) -> None:
        given = checks.sequence(ops, "ops", MAX_OPS)
        changed = [
            (index, _checked(index, op))
            for index, op in enumerate(given)
            if index >= len(self._given) or op != self._given[index]
        ]
        self.hold("parts", len(given))
        while len(self.ops) > len(given):
            self.ops.pop()
            self._shapes.pop().delete()
        self._given = given
        pacer = Pacer()
        for index, op in changed:
            self._redraw(index, op)
            await pacer.rest()

    def _redraw(self, index: int, op: Op) -> None:
        if index == len(self.ops):
            self.ops.append(op)
            self._shapes.append(self._new_shape(op[0]))
        elif self.ops[index][0] != op[0]:
            self._shapes[index].delete()
            self._shapes[index] = self._new_shape(op[0])
            self._shapes[index].move_to_index(index)
        self.ops[index] = op
        _PAINTERS[op[0]](self._shapes[index], *op[1:])

    def _new_shape(self, kind: str) -> lv.obj:
        if kind == "text":
            return widgets.label(self.obj, "")
        if kind != "arc":
            return widgets.box(self.obj, bg_opa=lv.OPA.COVER)
        arc = widgets.bare(lv.arc(self.obj), {"arc_rounded": True})
        arc.remove_flag(lv.obj.FLAG.CLICKABLE)
        arc.set_rotation(270)
        return arc


def _checked(index: int, op: object) -> Op:
    if not isinstance(op, list) or not op:
        raise TypeError(f'ops[{index}] must be a tuple, such as ("circle", 50, 50, 20, 0xFF0000)')
    usage, checkers, defaults = _OPS[checks.choice(op[0], f"the kind of ops[{index}]", _OPS)]
    missing = len(checkers) + 1 - len(op)
    if not 0 <= missing <= len(defaults):
        raise ValueError(f'ops[{index}] must be ("{op[0]}", {usage})')
    values = op[1:] + defaults[len(defaults) - missing :]
    return [op[0]] + [check(value) for check, value in zip(checkers, values)]


def _rect(shape: lv.obj, x: int, y: int, width: int, height: int, color: int, radius: int) -> None:
    shape.set_pos(x, y)
    shape.set_size(width, height)
    shape.set_style_bg_color(lv.color_hex(color), 0)
    shape.set_style_radius(radius, 0)


def _circle(shape: lv.obj, x: int, y: int, radius: int, color: int) -> None:
    _rect(shape, x - radius, y - radius, 2 * radius, 2 * radius, color, radius)


def _line(shape: lv.obj, x1: int, y1: int, x2: int, y2: int, color: int, width: int) -> None:
    """A thin box with round ends, turned about its start if it slants."""
    across, down, half = x2 - x1, y2 - y1, width // 2
    if across and down:
        length = round(math.sqrt(across * across + down * down))
        _rect(shape, x1 - half, y1 - half, length + width, width, color, half)
        shape.set_style_transform_pivot_x(half, 0)
        shape.set_style_transform_pivot_y(half, 0)
    else:
        left, top = min(x1, x2) - half, min(y1, y2) - half
        _rect(shape, left, top, abs(across) + width, abs(down) + width, color, half)
    tenths = round(math.degrees(math.atan2(down, across)) * 10) if across and down else 0
    shape.set_style_transform_rotation(tenths % 3600, 0)


def _arc(
    shape: lv.obj, x: int, y: int, radius: int, start: int, end: int, color: int, width: int
) -> None:
    shape.set_pos(x - radius, y - radius)
    shape.set_size(2 * radius, 2 * radius)
    shape.set_style_arc_color(lv.color_hex(color), 0)
    shape.set_style_arc_width(width, 0)
    shape.set_bg_angles(*((0, 360) if end - start >= 360 else (start % 360, end % 360)))


def _label(shape: lv.obj, x: int, y: int, text: str, color: int, role: str, align: str) -> None:
    shape.set_text(text)
    shape.set_style_text_font(theme.font(role), 0)
    widgets.set_color(shape, color)
    shape.set_pos(x, y)
    shape.set_style_translate_x(lv.pct({"left": 0, "center": -50, "right": -100}[align]), 0)
    shape.set_style_translate_y(lv.pct(-50), 0)


_PAINTERS: dict[str, Callable[..., None]] = {
    "rect": _rect,
    "circle": _circle,
    "line": _line,
    "arc": _arc,
    "text": _label,
}
