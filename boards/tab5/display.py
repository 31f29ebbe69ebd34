"""LVGL on the Tab5's panel. The simulator has boards/sim/display.py in its place."""

from typing import TYPE_CHECKING

import _display
import _flush
import _font
import lvgl as lv

if TYPE_CHECKING:
    from boards.tab5.devices.screen import Screen


class Display:
    width = 720
    height = 1280

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self.set_backlight = screen.set_backlight

    def start(self) -> lv.display_t:
        """Starts LVGL on this panel, and returns its `lv.display_t`."""
        lv.init()
        display: lv.display_t = lv.display_create(self.width, self.height)
        _flush.attach()
        return display

    def has_work(self) -> bool:
        """A change to a widget or a new animation resumes a timer, which zeroes this."""
        return not lv.timer_get_time_until_next()

    def load_font(self, name: str) -> lv.font_t:
        """Its glyphs stay in the image, where the build froze them."""
        font = lv.font_t()
        frozen = __import__("font_files." + name, None, None, ("PACKED",))
        _font.init(font.__dereference__(), frozen.PACKED)
        return font

    def read_rows(self, top: int, count: int, step: int) -> bytes:
        """`count` rows of RGB565 from row `top` down, taking every `step`th row and column."""
        self._screen.require_panel()
        return _display.read_rows(top, count, step)
