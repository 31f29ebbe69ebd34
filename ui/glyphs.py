"""Which characters the fonts lack. LVGL draws an empty box in place of each."""

import lvgl as lv

from ui import theme

_IN_NO_FONT = "\U0010fffd"
_FIRST_DOUBTFUL = "\u0180"  # Every text font has all the letters before it.


def width(text: str, font: lv.font_t) -> int:
    measured = lv.point_t()
    lv.text_get_size(measured, text, font, 0, 0, lv.COORD.MAX, lv.TEXT_FLAG.NONE)
    return int(measured.x)


def is_missing(character: str, font: lv.font_t) -> bool:
    """The bindings look glyphs up in different ways, so this goes by widths.

    The box is half a line wide in every font. A real glyph may match it in one size, not in three.
    """
    fonts = font, theme.font("small"), theme.font("title")
    return character >= _FIRST_DOUBTFUL and all(
        width(character, each) == width(_IN_NO_FONT, each) for each in fonts
    )
