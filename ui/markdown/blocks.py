"""The widgets for each kind of Markdown line."""

import lvgl as lv

from system.markdown import inline
from ui import theme, widgets

MAX_COLUMNS = 4  # A wider table would be unreadable, so each of its rows becomes a list.
INDENT_PX = theme.SPACE_10
PARAGRAPH_GAP_PX = 14
_QUOTE_BAR = {"border_side": lv.BORDER_SIDE.LEFT, "border_width": 5, "border_color": theme.PRIMARY}
_ROW_RULE = {"border_side": lv.BORDER_SIDE.TOP, "border_width": 1, "border_color": theme.BORDER}


def text(parent: lv.obj, source: bytes, font: str = "body", color: int = theme.TEXT) -> lv.obj:
    runs = inline.runs(source)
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


def code(parent: lv.obj, source: bytes) -> lv.obj:
    return widgets.paragraph(parent, source.replace(b"\t", b"    ").decode(), "mono")


def table_row(table: lv.obj, cells: list[bytes], header: list[bytes]) -> None:
    row = widgets.box(
        table, flex_flow=lv.FLEX_FLOW.ROW, pad_ver=theme.SPACE_2, pad_gap=theme.SPACE_SMALL
    )
    if cells is not header:
        widgets.styled(row, pad_top=theme.SPACE_3, **_ROW_RULE)
    color = theme.ACCENT if cells is header else theme.TEXT
    if len(header) > MAX_COLUMNS or len(cells) > len(header):
        names = [name + b": " for name in header] + [b""] * len(cells)
        named = [name + cell for name, cell in zip(names, cells)]
        text(row, b", ".join(cells) if cells is header else b"\n".join(named), "small", color)
        return
    for cell in cells + [b""] * (len(header) - len(cells)):
        widgets.styled(text(row, cell, "small", color), flex_grow=1)
