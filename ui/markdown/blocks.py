"""The widgets for each kind of Markdown line."""

import lvgl as lv

from system.markdown import inline
from ui import numbers, theme, widgets
from ui.markdown import wrapping

INDENT_PX = theme.SPACE_10
PARAGRAPH_GAP_PX = 14
_QUOTE_BAR = {"border_side": lv.BORDER_SIDE.LEFT, "border_width": 5, "border_color": theme.PRIMARY}


def text(parent: lv.obj, source: bytes, font: str = "body", color: int = theme.TEXT) -> lv.obj:
    return styled_text(parent, inline.runs(source), font, color)


def styled_text(parent: lv.obj, runs: list[tuple[str, int]], font: str, color: int) -> lv.obj:
    runs = [(numbers.unbreakable(piece), style) for piece, style in runs]
    if len(runs) <= 1 and not (runs and runs[0][1]):
        return widgets.paragraph(parent, runs[0][0] if runs else "", font, color)
    group = widgets.styled(
        lv.spangroup(parent),
        width=widgets.FULL,
        height=widgets.FIT,
        text_font=font,
        text_color=color,
        text_line_space=theme.LINE_GAP,
    )
    group.remove_flag(lv.obj.FLAG.CLICKABLE | lv.obj.FLAG.SCROLLABLE)
    for piece, style in runs:
        span = group.add_span()
        span.set_text(piece)
        if style:
            _dress(span.get_style(), style, font)
    group.refresh()
    return group


def _dress(look: lv.style_t, style: int, font: str) -> None:
    if style & inline.CODE:
        look.set_text_font(theme.font("mono"))
    elif font == "body" and style & (inline.BOLD | inline.ITALIC):
        look.set_text_font(theme.font("bold" if style & inline.BOLD else "italic"))
    if style & (inline.CODE | inline.LINK | inline.ADDRESS):
        look.set_text_color(lv.color_hex(theme.MUTED if style & inline.ADDRESS else theme.ACCENT))
    if style & inline.STRUCK:
        look.set_text_decor(lv.TEXT_DECOR.STRIKETHROUGH)


def block(parent: lv.obj, kind: str, source: bytes, level: int, mark: str) -> lv.obj:
    if kind == "heading":
        return text(parent, source, "heading" if level <= 2 else "bold")
    if kind == "rule":
        return widgets.box(
            parent, height=theme.HAIRLINE, bg_color=theme.BORDER, margin_ver=PARAGRAPH_GAP_PX
        )
    if kind == "quote":
        quote = widgets.box(parent, pad_left=theme.SPACE_5, **_QUOTE_BAR)
        text(quote, source, "body", theme.MUTED)
        return quote
    if kind == "item":
        item = widgets.box(parent, flex_flow=lv.FLEX_FLOW.ROW, pad_left=level * INDENT_PX)
        widgets.label(
            item, mark, "body", theme.ACCENT, min_width=INDENT_PX, pad_right=theme.LABEL_GAP
        )
        widgets.styled(text(item, source), flex_grow=1)
        return item
    widget = text(parent, source)
    return widgets.styled(widget, pad_left=level * INDENT_PX) if level else widget


def inset(parent: lv.obj) -> lv.obj:
    """The darker panel that holds code or a table."""
    look = {
        "pad_hor": theme.SPACE_5,
        "pad_ver": theme.SPACE_SMALL,
        "pad_gap": theme.LINE_GAP,
        "radius": theme.RADIUS_INSET,
    }
    return widgets.column(parent, bg_color=theme.BACKGROUND, **look)


def code(parent: lv.obj, source: bytes, width: int) -> lv.obj:
    listing = wrapping.code(source.replace(b"\t", b"    ").decode(), width)
    return widgets.paragraph(parent, listing, "mono")
