"""The checks on text that an app draws on a canvas. Shapes may overlap and leave it at will."""

from typing import TYPE_CHECKING, Awaitable, Callable

from system.text import one_line
from ui import checks, theme
from ui.checks import Finding
from ui.layout import Placed

if TYPE_CHECKING:
    from apps.runtime.view.widget import Op


async def check(
    canvas: Placed, ops: list[Op], rest: Callable[[], Awaitable[None]]
) -> list[Finding]:
    """Each of the canvas's children is what the operation at its index drew."""
    findings = []
    base = checks.background_of(canvas)
    for index, op in enumerate(ops):
        if op[0] != "text" or not op[3].strip():
            continue
        await rest()
        box, quoted = canvas.children[index].box, f"the text “{one_line(op[3], 40)}”"
        if box.within(canvas.box).area < box.area:
            findings.append(Finding("clipped_text", canvas, quoted + " crosses the canvas's edge"))
        if finding := checks.undrawable(canvas, op[3], theme.font(op[5])):
            findings.append(finding)
        x, y = box.center
        under = _color_at(x - canvas.box.x, y - canvas.box.y, ops[:index], base)
        if detail := checks.faint_text(op[4], under, theme.line_height(op[5])):
            findings.append(Finding("low_contrast", canvas, f"{quoted}: {detail}"))
    return findings


def _color_at(x: int, y: int, ops: list[Op], base: int) -> int:
    for op in reversed(ops):
        if op[0] == "rect" and 0 <= x - op[1] < op[3] and 0 <= y - op[2] < op[4]:
            return int(op[5])
        if op[0] == "circle" and (x - op[1]) ** 2 + (y - op[2]) ** 2 <= op[3] ** 2:
            return int(op[4])
    return base
