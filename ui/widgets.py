"""The parts that every screen is built from. Keyword arguments are LVGL style properties."""

from typing import Any, Callable

import lvgl as lv

from ui import faults, icons, theme

FULL = lv.pct(100)
FIT = lv.SIZE_CONTENT
CENTER = lv.FLEX_ALIGN.CENTER

# Background and text of each kind of button.
BUTTONS = {
    "primary": (theme.PRIMARY, theme.TEXT),
    "secondary": (theme.RAISED, theme.TEXT),
    "danger": (theme.DANGER, theme.BACKGROUND),
}


def styled(widget: Any, selector: int = 0, **look: Any) -> Any:
    widget.add_style(theme.style(look), selector)
    return widget


def bare(widget: Any, look: dict[str, Any]) -> Any:
    """The widget with this look alone."""
    widget.remove_style_all()
    widget.add_style(theme.style(look), 0)
    return widget


def show(widget: Any, is_shown: Any = True) -> None:
    widget.set_flag(lv.obj.FLAG.HIDDEN, not is_shown)


def set_text(label: Any, text: str) -> bool:
    """Spares the redraw that LVGL does even for the same text. True if the text is new."""
    is_new: bool = label.get_text() != text
    if is_new:
        label.set_text(text)
    return is_new


def set_color(label: Any, color: int) -> None:
    label.set_style_text_color(lv.color_hex(color), 0)


def on(widget: Any, code: int, action: Callable[[], Any]) -> None:
    widget.add_event_cb(faults.guarded(lambda _event: action()), code, None)


def on_tap(widget: Any, action: Callable[[], Any]) -> None:
    """Sliding off the widget before letting go is not a tap."""

    def clicked() -> None:
        point = lv.point_t()
        lv.indev_active().get_point(point)
        if widget.hit_test(point):
            action()

    widget.add_flag(lv.obj.FLAG.CLICKABLE)
    on(widget, lv.EVENT.CLICKED, clicked)


def box(parent: Any, **look: Any) -> Any:
    """A container that neither scrolls nor takes touches."""
    widget = bare(lv.obj(parent), {"width": FULL, "height": FIT} | look)
    widget.remove_flag(lv.obj.FLAG.CLICKABLE | lv.obj.FLAG.SCROLLABLE)
    return widget


def column(parent: Any, **look: Any) -> Any:
    return box(parent, flex_flow=lv.FLEX_FLOW.COLUMN, **look)


def centered(parent: Any, **look: Any) -> Any:
    """A column with its children, and their text, in the middle."""
    middle = {"flex_main_place": CENTER, "flex_cross_place": CENTER, "flex_track_place": CENTER}
    return column(parent, text_align=lv.TEXT_ALIGN.CENTER, **(middle | look))


def row(parent: Any, **look: Any) -> Any:
    return box(parent, **(_row_look() | look))


def card(parent: Any, **look: Any) -> Any:
    surface = {"bg_color": theme.SURFACE, "radius": theme.RADIUS_CARD}
    spacing = {"pad_all": theme.SPACE_LARGE, "pad_gap": theme.SPACE_SMALL}
    return column(parent, **(surface | spacing | look))


def scroller(parent: Any, **look: Any) -> Any:
    """A column that takes the height that is left, and scrolls."""
    spacing = {"pad_all": theme.SPACE_LARGE, "pad_top": 8, "pad_gap": theme.SPACE_SMALL}
    widget = column(parent, flex_grow=1, height=0, **(spacing | look))
    widget.add_flag(lv.obj.FLAG.CLICKABLE | lv.obj.FLAG.SCROLLABLE)
    widget.set_scroll_dir(lv.DIR.VER)
    widget.set_scrollbar_mode(lv.SCROLLBAR_MODE.AUTO)
    return styled(widget, lv.PART.SCROLLBAR, bg_color=theme.BORDER, width=6, radius=3, pad_all=6)


def label(parent: Any, text: str, font: str = "body", color: int = theme.TEXT, **look: Any) -> Any:
    """As wide as its text."""
    widget = styled(lv.label(parent), text_font=font, text_color=color, **look)
    widget.set_text(printable(text))
    return widget


def paragraph(
    parent: Any, text: str, font: str = "body", color: int = theme.TEXT, **look: Any
) -> Any:
    """As wide as its parent, on as many lines as it takes."""
    return label(parent, text, font, color, width=FULL, text_line_space=theme.LINE_GAP, **look)


def line(parent: Any, text: str, font: str = "body", color: int = theme.TEXT, **look: Any) -> Any:
    """One line that ends in dots if it is too long."""
    widget = label(parent, text, font, color, width=FULL, height=theme.line_height(font), **look)
    widget.set_long_mode(lv.label.LONG_MODE.DOTS)
    return widget


def printable(text: str) -> str:
    return text.replace("\0", "")  # LVGL would end the text there.


def caption(parent: Any, text: str) -> Any:
    """Names the group or the field below it."""
    return paragraph(parent, text, "small", theme.MUTED, pad_top=12, pad_hor=8)


def touchable(parent: Any, action: Callable[[], Any], **look: Any) -> Any:
    """A row that lights up under the finger."""
    shape = {"width": FULL, "height": FIT, "radius": theme.RADIUS_CONTROL}
    widget = bare(lv.button(parent), shape | _row_look() | look)
    widget.remove_flag(lv.obj.FLAG.SCROLL_ON_FOCUS)
    styled(widget, lv.STATE.PRESSED, bg_color=theme.BORDER)
    styled(widget, lv.STATE.DISABLED, opa=lv.OPA._40)
    on_tap(widget, action)
    return widget


def button(
    parent: Any, text: str, action: Callable[[], Any], kind: str = "primary", **look: Any
) -> Any:
    background, color = BUTTONS[kind]
    shape = {"height": theme.TOUCH_MIN, "pad_hor": 20, "flex_main_place": CENTER}
    widget = touchable(parent, action, bg_color=background, **(shape | look))
    label(widget, text, "bold", color)
    return widget


def icon_button(
    parent: Any, icon: str, action: Callable[[], Any], color: int = theme.TEXT, **look: Any
) -> Any:
    shape = {"width": theme.TOUCH_MIN, "height": theme.TOUCH_MIN, "radius": lv.RADIUS_CIRCLE}
    widget = touchable(parent, action, flex_main_place=CENTER, **(shape | look))
    label(widget, icon, "icon", color)
    return widget


def list_row(
    parent: Any,
    title: str,
    action: Callable[[], Any],
    detail: str = "",
    icon: str = "",
    mark: str = icons.FORWARD,
) -> Any:
    """`icon` leads the row and `mark` ends it."""
    spacing = {"pad_hor": theme.SPACE_LARGE, "pad_ver": 18, "pad_gap": 24}
    widget = touchable(parent, action, bg_color=theme.SURFACE, **spacing)
    if icon:
        label(widget, icon, "icon", theme.ACCENT)
    texts = column(widget, flex_grow=1, pad_gap=2, pad_ver=0 if detail else 10)
    line(texts, title)
    if detail:
        paragraph(texts, detail, "small", theme.MUTED)
    if mark:
        label(widget, mark, "icon", theme.SUCCESS if mark == icons.CHECK else theme.MUTED)
    return widget


def badge(parent: Any, icon: str, color: int = theme.PRIMARY) -> Any:
    """A large icon on a coloured tile."""
    tile = centered(parent, width=132, height=132, radius=38, bg_color=color)
    label(tile, icon, "icon_large")
    return tile


def empty_state(parent: Any, icon: str, title: str, text: str) -> Any:
    """Takes the height that is left. Buttons may be added to it."""
    area = centered(parent, flex_grow=1, pad_hor=theme.SPACE_LARGE, pad_gap=theme.SPACE_SMALL)
    badge(area, icon)
    paragraph(area, title, "title", pad_top=20)
    paragraph(area, text, "body", theme.MUTED, pad_bottom=20)
    return area


def spinner(parent: Any) -> Any:
    widget = bare(lv.spinner(parent), {"width": 38, "height": 38})
    styled(widget, arc_width=5, arc_color=theme.BORDER)
    return styled(widget, lv.PART.INDICATOR, arc_width=5, arc_color=theme.ACCENT, arc_rounded=True)


def progress(parent: Any) -> Callable[[int], None]:
    """Gives the function that sets its percentage."""
    track = box(parent, height=16, radius=8, bg_color=theme.BORDER)
    done = box(track, width=0, height=FULL, radius=8, bg_color=theme.PRIMARY)
    return lambda percent: done.set_width(lv.pct(percent))


def sound_meter(parent: lv.obj) -> Callable[[int], None]:
    """Gives the function that shows a microphone's level, on a scale where speech fills it."""
    set_percent = progress(parent)
    return lambda level: set_percent(int(10 * level**0.5))


def slider(parent: Any, low: int, high: int, value: int) -> Any:
    widget = bare(lv.slider(parent), {"width": FULL, "height": 16, "bg_color": theme.BORDER})
    styled(widget, radius=8)
    styled(widget, lv.PART.INDICATOR, bg_color=theme.PRIMARY, radius=8)
    styled(widget, lv.PART.KNOB, bg_color=theme.TEXT, radius=lv.RADIUS_CIRCLE, pad_all=14)
    widget.set_ext_click_area((theme.TOUCH_MIN - 16) // 2)
    widget.set_range(low, high)
    widget.set_value(value, False)
    return widget


def _row_look() -> dict[str, Any]:
    return {
        "flex_flow": lv.FLEX_FLOW.ROW,
        "flex_cross_place": CENTER,
        "flex_track_place": CENTER,
        "pad_gap": theme.SPACE_SMALL,
    }
