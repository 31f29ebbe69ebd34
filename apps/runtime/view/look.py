"""An app's colours, sizes and type, checked and turned into LVGL's."""

import lvgl as lv

from apps.runtime import checks
from ui import glyphs, icons, theme, widgets

ROLES = ("small", "body", "bold", "heading", "title", "numerals", "mono")
MAX_PIXELS = 4096

_PLACES = {
    "start": "START",
    "center": "CENTER",
    "end": "END",
    "between": "SPACE_BETWEEN",
    "evenly": "SPACE_EVENLY",
}


def color(value: object) -> int:
    if isinstance(value, str):
        if value.startswith("color.") and value in theme.TOKENS:
            value = theme.TOKENS[value]
        elif len(value) == 7 and value[0] == "#":
            value = int(value[1:], 16)
    if type(value) is not int or not 0 <= value <= 0xFFFFFF:
        raise ValueError('a colour is 0xRRGGBB or a token, such as "color.primary"')
    return value


def position(value: object, what: str = "a coordinate") -> int:
    return checks.integer(value, what, -MAX_PIXELS, MAX_PIXELS)


def length(value: object, what: str = "a size") -> int:
    return checks.integer(value, what, 0, MAX_PIXELS)


def size(value: object, what: str) -> int:
    if isinstance(value, str):
        is_fill = checks.choice(value, what, ("fill", "fit")) == "fill"
        return int(widgets.FULL if is_fill else widgets.FIT)
    return length(value, what)


def role(value: object) -> str:
    return checks.choice(value, "role", ROLES)


def text_align(value: object) -> str:
    return checks.choice(value, "align", ("left", "center", "right"))


def flex_place(value: object, what: str) -> object:
    choices = _PLACES if what == "justify" else ("start", "center", "end")
    return getattr(lv.FLEX_ALIGN, _PLACES[checks.choice(value, what, choices)])


def icon(name: str) -> str:
    """Empty if there is no such icon."""
    return str(getattr(icons, name.upper())) if name.upper() in icon_names() else ""


def icon_names() -> list[str]:
    return [name for name in dir(icons) if name.isupper()]


def text_width(text: str, font: str) -> int:
    return glyphs.width(text, theme.font(font))


def fill(obj: lv.obj, background: int) -> None:
    """As a local style: shared ones are never freed, and an app's colours are endless."""
    obj.set_style_bg_color(lv.color_hex(background), 0)
    obj.set_style_bg_opa(lv.OPA.COVER, 0)
