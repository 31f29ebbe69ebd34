"""The one source of colours, type and sizes. Sizes are pixels of a 294 dpi panel."""

from typing import TYPE_CHECKING, Any, Mapping

import lvgl as lv

if TYPE_CHECKING:
    from ui.devices import DisplayDevice

BACKGROUND = 0x101018
SURFACE = 0x202029
RAISED = 0x313442
BORDER = 0x393C4A
PRIMARY = 0x4A59E7
TEXT = 0xF7F7FF
MUTED = 0xA5AABD
SUCCESS = 0x4AD794
WARNING = 0xFFCB42
DANGER = 0xFF7973
ACCENT = 0x9CAEFF  # PRIMARY, light enough to read as text.

# For apps' tiles.
BLUE = 0x1F7FD6
TEAL = 0x12897E
RED = 0xD63F4C
GREEN = 0x3F8F2F
ORANGE = 0xD9730D
VIOLET = 0x8A4FD8
MAGENTA = 0xB83A8C
SLATE = 0x525973

# Spaces, in steps of 4. Step 4 stands between cards, and step 7 is the margin of a page or card.
SPACE_HALF, SPACE_1, SPACE_2, SPACE_3, SPACE_SMALL, SPACE_5 = 2, 4, 8, 12, 16, 20
SPACE_6, SPACE_LARGE, SPACE_9, SPACE_10, SPACE_12 = 24, 28, 36, 40, 48
LINE_GAP, TEXT_GAP = 5, 6  # Within a label, and from one to the next.
LABEL_GAP = 10  # Between an icon and its word, or two short entries.
ROW_PAD = 18  # Above and below the texts of a row in a list.

RADIUS_SMALL, RADIUS_INSET, RADIUS_CONTROL, RADIUS_CARD = 8, 16, 22, 30

HAIRLINE = 2  # Borders and rules.
THIN_BAR = 6  # A scrollbar, or the screen's edge.
TRACK = 16  # The height of a slider or a progress bar.
SWITCH = 56  # Its height.
TOUCH_MIN = 88
TOUCH_LARGE = 104  # A header, or a button that is pressed without looking.
BADGE = 132
LONE_BUTTON = 340  # The width of one that stands by itself in the middle of a page.
DIALOG = 820  # The most width of a card over the screen.
TRANSITION_MS = 150

TOKENS = {
    "color.background": BACKGROUND,
    "color.surface": SURFACE,
    "color.surface_raised": RAISED,
    "color.border": BORDER,
    "color.primary": PRIMARY,
    "color.text": TEXT,
    "color.muted": MUTED,
    "color.success": SUCCESS,
    "color.warning": WARNING,
    "color.danger": DANGER,
    "type.body": "body",
    "type.title": "title",
    "space.small": SPACE_SMALL,
    "space.large": SPACE_LARGE,
    "radius.control": RADIUS_CONTROL,
    "radius.card": RADIUS_CARD,
    "touch.min": TOUCH_MIN,
    "time.transition": TRANSITION_MS,
}

_TEXT_FONTS = ("small", "body", "bold", "italic", "heading", "title", "mono")
_OTHER_FONTS = ("numerals", "icon", "icon_large", "extended", "chinese", "emoji", "pack")

# LVGL holds bare pointers to fonts and styles, so these keep them for good.
_fonts: dict[str, lv.font_t] = {}
_line_heights: dict[str, int] = {}
_styles: dict[object, lv.style_t] = {}


def install(display: DisplayDevice) -> None:
    """Starts LVGL on the display, with this theme."""
    lv_display = display.start()
    for name in _TEXT_FONTS + _OTHER_FONTS:
        _fonts[name] = display.load_font(name)
        _line_heights[name] = _fonts[name].get_line_height()
    for name in _TEXT_FONTS:
        _fonts[name].fallback = _fonts["extended"]
    _fonts["numerals"].fallback = _fonts["title"]
    _fonts["extended"].fallback = _fonts["chinese"]
    _fonts["chinese"].fallback = _fonts["emoji"]
    _fonts["emoji"].fallback = _fonts["pack"]
    # Its own theme would dress each new widget in styles that we would only take off again.
    lv_display.set_theme(None)


def font(name: str) -> lv.font_t:
    return _fonts[name]


def line_height(name: str) -> int:
    return _line_heights[name]


def style(properties: Mapping[str, Any]) -> lv.style_t:
    """The shared style with these LVGL properties. It is never freed, so pass only constants.

    Colours are integers and fonts are names. `bg_color` is opaque unless `bg_opa` is given.
    """
    key = tuple(properties.items())
    shared = _styles.get(key)
    if shared is None:
        shared = _styles[key] = lv.style_t()
        shared.init()
        if "bg_color" in properties:
            shared.set_bg_opa(lv.OPA.COVER)
        if "flex_flow" in properties:
            shared.set_layout(lv.LAYOUT.FLEX)
        for name in sorted(properties):  # So that pad_all comes before pad_top.
            value = properties[name]
            if name.endswith("_color"):
                value = lv.color_hex(value)
            getattr(shared, "set_" + name)(font(value) if name == "text_font" else value)
    return shared
