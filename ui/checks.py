"""The checks that find what a person would call broken in a laid-out screen."""

from typing import Awaitable, Callable

import lvgl as lv

from system.ordering import ascending
from system.text import one_line
from ui import contrast, glyphs, layout, theme
from ui.layout import Placed

_MAX_TEXT_BYTES = 40


class Finding:
    """A fault in a layout. `other` is the second widget of an overlap."""

    def __init__(self, rule: str, widget: Placed, detail: str, other: Placed | None = None) -> None:
        self.rule = rule
        self.widget = widget
        self.detail = detail
        self.other = other

    def describe(self, name_of: Callable[[Placed], str] | None = None) -> dict[str, str]:
        name_of = name_of or _by_text
        found = {"rule": self.rule, "widget": name_of(self.widget), "detail": self.detail}
        return found | {"other": name_of(self.other)} if self.other else found


async def check(
    top: Placed, allow_dots: bool = False, rest: Callable[[], Awaitable[None]] = layout.no_rest
) -> list[Finding]:
    """With `allow_dots`, a label that is made to end in dots may do so."""
    widgets = top.descendants()
    findings: list[Finding | None] = []
    for widget in widgets:
        findings.append(_overflow(widget))
        if widget.kind == "label" and widget.text.strip():
            findings += [_clipped(widget, allow_dots), _faint(widget)]
            findings.append(undrawable(widget, widget.text, widget.obj.get_style_text_font(0)))
        if widget.is_control:
            findings.append(_small(widget))
        await rest()
    return [finding for finding in findings if finding] + await _overlaps(widgets, rest)


def undrawable(widget: Placed, text: str, font: lv.font_t) -> Finding | None:
    for character in sorted(set(text)) if len(text) < len(text.encode()) else ():
        if glyphs.is_missing(character, font):
            return Finding("missing_glyph", widget, f"no font has {character}: it shows as a box")
    return None


def faint_text(color: int, background: int, line_px: int) -> str | None:
    """Why text of this height is hard to read, if it is."""
    is_large = line_px >= theme.line_height("heading")
    needed = contrast.MIN_RATIO_LARGE if is_large else contrast.MIN_RATIO
    found = contrast.ratio(color, background)
    if found >= needed:
        return None
    return f"0x{color:06X} on 0x{background:06X} has contrast {found:.2f}; it needs {needed:.1f}"


def background_of(widget: Placed | None) -> int:
    layers = []
    while widget:
        opacity = widget.obj.get_style_bg_opa(0)
        if opacity:
            layers.append((_rgb(widget.obj.get_style_bg_color(0)), opacity))
        widget = None if opacity == 255 else widget.parent
    color = theme.BACKGROUND
    for layer, opacity in reversed(layers):
        color = contrast.blend(layer, color, opacity)
    return color


def _overflow(widget: Placed) -> Finding | None:
    parent = widget.parent
    assert parent
    box, room = widget.box, parent.box
    scrolls = parent.obj.get_scroll_dir() if parent.obj.has_flag(lv.obj.FLAG.SCROLLABLE) else 0
    for side, excess, direction in (
        ("left", room.x - box.x, lv.DIR.HOR),
        ("right", box.right - room.right, lv.DIR.HOR),
        ("top", room.y - box.y, lv.DIR.VER),
        ("bottom", box.bottom - room.bottom, lv.DIR.VER),
    ):
        if excess > 0 and box.area and not scrolls & direction:
            if widget.kind == "label" and parent.kind == "button":
                detail = f"its text is {box.w}x{box.h} px, and the button {room.w}x{room.h}"
                return Finding("clipped_text", parent, detail)
            return Finding("out_of_bounds", widget, f"{excess} px past its parent's {side} edge")
    return None


def _clipped(widget: Placed, allow_dots: bool) -> Finding | None:
    label = widget.obj
    room = label.get_content_width(), label.get_content_height()
    if label.get_long_mode() == lv.label.LONG_MODE.DOTS:
        # LVGL has put the dots in the text itself, which therefore always fits.
        is_cut = not allow_dots and widget.text.endswith("...")
        detail = f"its text does not fit in {room[0]}x{room[1]} px, and ends in dots"
    else:
        needed = _text_size(widget, room[0])
        is_cut = needed[0] > room[0] or needed[1] > room[1]
        detail = f"its text needs {needed[0]}x{needed[1]} px, and has {room[0]}x{room[1]}"
    return Finding("clipped_text", widget, detail) if is_cut else None


def _text_size(widget: Placed, room_px: int) -> tuple[int, int]:
    label, size = widget.obj, lv.point_t()
    wraps = label.get_long_mode() == lv.label.LONG_MODE.WRAP
    spacing = label.get_style_text_letter_space(0), label.get_style_text_line_space(0)
    font, width = label.get_style_text_font(0), room_px if wraps else lv.COORD.MAX
    lv.text_get_size(size, widget.text, font, spacing[0], spacing[1], width, lv.TEXT_FLAG.NONE)
    # The space at which a line was broken counts in its width, though nothing of it shows.
    return min(size.x, room_px) if wraps and " " in widget.text else size.x, size.y


def _faint(widget: Placed) -> Finding | None:
    label, background = widget.obj, background_of(widget)
    color = _rgb(label.get_style_text_color(0))
    color = contrast.blend(color, background, label.get_style_text_opa(0))
    detail = faint_text(color, background, label.get_style_text_font(0).get_line_height())
    return Finding("low_contrast", widget, detail) if detail else None


def _small(widget: Placed) -> Finding | None:
    target = layout.box_of(widget.obj, "get_click_area")
    if min(target.w, target.h) >= theme.TOUCH_MIN:
        return None
    detail = f"{target.w}x{target.h} px to touch; each side needs {theme.TOUCH_MIN}"
    return Finding("small_target", widget, detail)


async def _overlaps(widgets: list[Placed], rest: Callable[[], Awaitable[None]]) -> list[Finding]:
    """Goes down the screen, comparing each widget only with those that reach its height."""
    findings = []
    reaching: list[Placed] = []
    for _, at in ascending((each.shown.y, at) for at, each in enumerate(widgets)):
        await rest()
        widget = widgets[at]
        shown = widget.shown
        if not shown.area or not _is_solid(widget):
            continue
        reaching = [other for other in reaching if other.shown.bottom > shown.y]
        for other in reaching:
            if other.shown.right <= shown.x or other.shown.x >= shown.right:
                continue
            percent = 100 * shown.within(other.shown).area // min(shown.area, other.shown.area)
            if percent >= 25 and not (widget.is_inside(other) or other.is_inside(widget)):
                detail = f"{percent}% of the smaller is covered"
                findings.append(Finding("overlap", widget, detail, other))
                break
        else:
            reaching.append(widget)  # A pile is thus reported once for each widget, not each pair.
    return findings


def _is_solid(widget: Placed) -> bool:
    """Whether it is content. A container is not, and a button stands for what is in it."""
    is_in_button = widget.parent is not None and widget.parent.kind == "button"
    if widget.kind == "obj" or is_in_button or widget.obj.has_flag(lv.obj.FLAG.FLOATING):
        return False
    return widget.kind != "label" or bool(widget.text.strip())


def _rgb(color: lv.color_t) -> int:
    return int(color.red << 16 | color.green << 8 | color.blue)


def _by_text(widget: Placed) -> str:
    return f"{widget.kind} {one_line(widget.text, _MAX_TEXT_BYTES)}".strip()
