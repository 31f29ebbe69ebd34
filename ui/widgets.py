"""The widgets that every screen is built from. Keyword arguments are LVGL style properties."""

from typing import Callable, Mapping

import lvgl as lv

from ui import faults, icons, theme

FULL = lv.pct(100)
FIT = lv.SIZE_CONTENT
CENTER = lv.FLEX_ALIGN.CENTER
_BADGE_RADIUS = theme.BADGE * 7 // 24
_ARC = 5  # The thickness of a spinner's ring.
_KNOB = 14  # How far a slider's knob stands out from its track.
_KNOB_INSET = 3  # How far a switch's knob stays within it.
_FLIP_MS = 120

_BOX = {"width": FULL, "height": FIT}
_ROW = {
    "flex_flow": lv.FLEX_FLOW.ROW,
    "flex_cross_place": CENTER,
    "flex_track_place": CENTER,
    "pad_gap": theme.SPACE_SMALL,
}
_TOUCHABLE = _BOX | _ROW | {"radius": theme.RADIUS_CONTROL}

# Background and text of each kind of button.
BUTTONS = {
    "primary": (theme.PRIMARY, theme.TEXT),
    "secondary": (theme.RAISED, theme.TEXT),
    "danger": (theme.DANGER, theme.BACKGROUND),
}


def styled(widget: lv.obj, selector: int = 0, **look: object) -> lv.obj:
    widget.add_style(theme.style(look), selector)
    return widget


def bare(widget: lv.obj, look: Mapping[str, object]) -> lv.obj:
    """The widget with this look alone, whatever its constructor gave it."""
    widget.remove_style_all()
    widget.add_style(theme.style(look), 0)
    return widget


def show(widget: lv.obj, is_shown: object = True) -> None:
    widget.set_flag(lv.obj.FLAG.HIDDEN, not is_shown)


def set_text(label: lv.obj, text: str) -> bool:
    """Spares the redraw that LVGL does even for the same text. True if the text is new."""
    is_new: bool = label.get_text() != text
    if is_new:
        label.set_text(text)
    return is_new


def set_color(label: lv.obj, color: int) -> None:
    label.set_style_text_color(lv.color_hex(color), 0)


def on(widget: lv.obj, code: int, action: Callable[[], object]) -> None:
    widget.add_event_cb(faults.guarded(lambda _event: action()), code, None)


def when_turned(wide: lv.obj, arrange: Callable[[bool], object]) -> None:
    """Tells `arrange` whether the screen is in landscape: now, and after each turn.

    `wide` is a widget whose width follows the screen's. What is arranged must last as long.
    """
    told: bool | None = None

    def follow() -> None:
        nonlocal told
        display = lv.display_get_default()
        is_landscape = display.get_horizontal_resolution() > display.get_vertical_resolution()
        if is_landscape != told:
            told = is_landscape
            arrange(is_landscape)

    on(wide, lv.EVENT.SIZE_CHANGED, follow)
    follow()


def on_tap(widget: lv.obj, action: Callable[[], object]) -> None:
    """Sliding off the widget before letting go is not a tap."""

    def clicked() -> None:
        point = lv.point_t()
        lv.indev_active().get_point(point)
        if widget.hit_test(point):
            action()

    widget.add_flag(lv.obj.FLAG.CLICKABLE)
    on(widget, lv.EVENT.CLICKED, clicked)


def box(parent: lv.obj, **look: object) -> lv.obj:
    """A container that neither scrolls nor takes touches."""
    widget = lv.obj(parent)
    widget.add_style(theme.style(_BOX | look), 0)
    widget.remove_flag(lv.obj.FLAG.CLICKABLE | lv.obj.FLAG.SCROLLABLE)
    return widget


def column(parent: lv.obj, **look: object) -> lv.obj:
    return box(parent, flex_flow=lv.FLEX_FLOW.COLUMN, **look)


def stack(parent: lv.obj, **look: object) -> lv.obj:
    """A column with the usual gap between its children."""
    return column(parent, pad_gap=theme.SPACE_SMALL, **look)


def centered(parent: lv.obj, **look: object) -> lv.obj:
    """A column with its children, and their text, in the middle."""
    middle = {"flex_main_place": CENTER, "flex_cross_place": CENTER, "flex_track_place": CENTER}
    return column(parent, text_align=lv.TEXT_ALIGN.CENTER, **(middle | look))


def row(parent: lv.obj, **look: object) -> lv.obj:
    return box(parent, **(_ROW | look))


def card(parent: lv.obj, **look: object) -> lv.obj:
    surface = {"bg_color": theme.SURFACE, "radius": theme.RADIUS_CARD}
    spacing = {"pad_all": theme.SPACE_LARGE, "pad_gap": theme.SPACE_SMALL}
    return column(parent, **(surface | spacing | look))


def outlined(widget: lv.obj, color: int = theme.BORDER) -> lv.obj:
    return styled(widget, border_width=theme.HAIRLINE, border_color=color)


def scroller(parent: lv.obj, **look: object) -> lv.obj:
    """A column that takes the height that is left, and scrolls."""
    spacing = {"pad_all": theme.SPACE_LARGE, "pad_top": theme.SPACE_2, "pad_gap": theme.SPACE_SMALL}
    widget = column(parent, flex_grow=1, height=0, **(spacing | look))
    widget.add_flag(lv.obj.FLAG.CLICKABLE | lv.obj.FLAG.SCROLLABLE)
    widget.set_scroll_dir(lv.DIR.VER)
    widget.set_scrollbar_mode(lv.SCROLLBAR_MODE.AUTO)
    return with_scrollbar(widget)


def with_scrollbar(widget: lv.obj) -> lv.obj:
    bar = {"width": theme.THIN_BAR, "pad_all": theme.THIN_BAR, "radius": theme.THIN_BAR // 2}
    return styled(widget, lv.PART.SCROLLBAR, bg_color=theme.BORDER, **bar)


def label(
    parent: lv.obj, text: str, font: str = "body", color: int = theme.TEXT, **look: object
) -> lv.obj:
    """As wide as its text."""
    look["text_font"], look["text_color"] = font, color
    widget: lv.obj = lv.label(parent)
    widget.add_style(theme.style(look), 0)
    widget.set_text(printable(text))
    return widget


def paragraph(
    parent: lv.obj, text: str, font: str = "body", color: int = theme.TEXT, **look: object
) -> lv.obj:
    """As wide as its parent, on as many lines as it takes."""
    return label(parent, text, font, color, width=FULL, text_line_space=theme.LINE_GAP, **look)


def line(
    parent: lv.obj, text: str, font: str = "body", color: int = theme.TEXT, **look: object
) -> lv.obj:
    """One line that ends in dots if it is too long."""
    widget = label(parent, text, font, color, width=FULL, height=theme.line_height(font), **look)
    widget.set_long_mode(lv.label.LONG_MODE.DOTS)
    return widget


def printable(text: str) -> str:
    return text.replace("\0", "")  # LVGL would end the text there.


def figure(face: lv.obj, text: str = "") -> lv.obj:
    """Digits as large as the clock's, above controls. In landscape they leave those more room."""
    widget = label(face, text, "numerals")

    def resize(is_landscape: bool) -> None:
        widget.set_style_text_font(theme.font("title" if is_landscape else "numerals"), 0)

    when_turned(face, resize)
    return widget


def caption(parent: lv.obj, text: str) -> lv.obj:
    """Names the group or the field below it."""
    return paragraph(
        parent, text, "small", theme.MUTED, pad_top=theme.SPACE_3, pad_hor=theme.SPACE_2
    )


def touchable(parent: lv.obj, action: Callable[[], object], **look: object) -> lv.obj:
    """A row that lights up under the finger."""
    widget: lv.obj = lv.button(parent)
    widget.add_style(theme.style(_TOUCHABLE | look), 0)
    widget.remove_flag(lv.obj.FLAG.SCROLL_ON_FOCUS)
    styled(widget, lv.STATE.PRESSED, bg_color=theme.BORDER)
    styled(widget, lv.STATE.DISABLED, opa=lv.OPA._40)
    on_tap(widget, action)
    return widget


def button(
    parent: lv.obj, text: str, action: Callable[[], object], kind: str = "primary", **look: object
) -> lv.obj:
    background, color = BUTTONS[kind]
    shape = {"height": theme.TOUCH_MIN, "pad_hor": theme.SPACE_5, "flex_main_place": CENTER}
    widget = touchable(parent, action, bg_color=background, **(shape | look))
    label(widget, text, "bold", color)
    return widget


def icon_button(
    parent: lv.obj, icon: str, action: Callable[[], object], color: int = theme.TEXT, **look: object
) -> lv.obj:
    shape = {"width": theme.TOUCH_MIN, "height": theme.TOUCH_MIN, "radius": lv.RADIUS_CIRCLE}
    widget = touchable(parent, action, flex_main_place=CENTER, **(shape | look))
    label(widget, icon, "icon", color)
    return widget


def list_row(
    parent: lv.obj,
    title: str,
    action: Callable[[], object],
    detail: str = "",
    icon: str = "",
    mark: str = icons.FORWARD,
) -> lv.obj:
    """`icon` leads the row and `mark` ends it."""
    spacing = {"pad_hor": theme.SPACE_LARGE, "pad_ver": theme.ROW_PAD, "pad_gap": theme.SPACE_6}
    widget = touchable(parent, action, bg_color=theme.SURFACE, **spacing)
    if icon:
        label(widget, icon, "icon", theme.ACCENT)
    texts = column(
        widget, flex_grow=1, pad_gap=theme.SPACE_HALF, pad_ver=0 if detail else theme.LABEL_GAP
    )
    line(texts, title)
    if detail:
        paragraph(texts, detail, "small", theme.MUTED)
    if mark:
        label(widget, mark, "icon", theme.SUCCESS if mark == icons.CHECK else theme.MUTED)
    return widget


def badge(parent: lv.obj, icon: str, color: int = theme.PRIMARY) -> lv.obj:
    """The tile above a title. Landscape has no room for it."""
    tile = icon_tile(parent, icon, color)
    when_turned(parent, lambda is_landscape: show(tile, not is_landscape))
    return tile


def icon_tile(parent: lv.obj, icon: str, color: int = theme.PRIMARY) -> lv.obj:
    """A large icon on a coloured tile."""
    tile = centered(
        parent, width=theme.BADGE, height=theme.BADGE, radius=_BADGE_RADIUS, bg_color=color
    )
    label(tile, icon, "icon_large")
    return tile


def empty_state(parent: lv.obj, icon: str, title: str, text: str) -> lv.obj:
    """Takes the height that is left. Buttons may be added to it."""
    area = centered(parent, flex_grow=1, pad_hor=theme.SPACE_LARGE, pad_gap=theme.SPACE_SMALL)
    badge(area, icon)
    paragraph(area, title, "title", pad_top=theme.SPACE_5)
    paragraph(area, text, "body", theme.MUTED, pad_bottom=theme.SPACE_5)
    return area


def spinner(parent: lv.obj) -> lv.obj:
    size = theme.line_height("icon")
    widget = bare(lv.spinner(parent), {"width": size, "height": size})
    styled(widget, arc_width=_ARC, arc_color=theme.BORDER)
    return styled(
        widget, lv.PART.INDICATOR, arc_width=_ARC, arc_color=theme.ACCENT, arc_rounded=True
    )


def progress(parent: lv.obj) -> Callable[[int], None]:
    """Gives the function that sets its percentage."""
    track = box(parent, height=theme.TRACK, radius=theme.RADIUS_SMALL, bg_color=theme.BORDER)
    done = box(track, width=0, height=FULL, radius=theme.RADIUS_SMALL, bg_color=theme.PRIMARY)
    return lambda percent: done.set_width(lv.pct(percent))


def sound_meter(parent: lv.obj) -> Callable[[int], None]:
    """Gives the function that shows a microphone's level, on a scale where speech fills it."""
    set_percent = progress(parent)
    return lambda level: set_percent(int(10 * level**0.5))


def switch(parent: lv.obj) -> lv.obj:
    size = {"width": theme.TOUCH_LARGE, "height": theme.SWITCH}
    widget = styled(lv.switch(parent), bg_color=theme.BORDER, anim_duration=_FLIP_MS, **size)
    for part in (lv.PART.MAIN, lv.PART.INDICATOR, lv.PART.KNOB):
        styled(widget, part, radius=lv.RADIUS_CIRCLE)
    styled(widget, lv.PART.INDICATOR | lv.STATE.CHECKED, bg_color=theme.PRIMARY)
    styled(widget, lv.STATE.DISABLED, opa=lv.OPA._40)
    return styled(widget, lv.PART.KNOB, bg_color=theme.TEXT, pad_all=-_KNOB_INSET)


def slider(parent: lv.obj, low: int, high: int, value: int) -> lv.obj:
    widget = bare(
        lv.slider(parent), {"width": FULL, "height": theme.TRACK, "bg_color": theme.BORDER}
    )
    styled(widget, radius=theme.RADIUS_SMALL)
    styled(widget, lv.PART.INDICATOR, bg_color=theme.PRIMARY, radius=theme.RADIUS_SMALL)
    styled(widget, lv.PART.KNOB, bg_color=theme.TEXT, radius=lv.RADIUS_CIRCLE, pad_all=_KNOB)
    widget.set_ext_click_area((theme.TOUCH_MIN - theme.TRACK) // 2)
    widget.set_range(low, high)
    widget.set_value(value, False)
    return widget
