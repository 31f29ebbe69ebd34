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
    quarter_turns = 0

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self.set_backlight = screen.set_backlight
        self.reserve_pack, self.add_to_pack = _font.reserve_pack, _font.add_to_pack
        self.take_missing = _font.take_missing

    def start(self) -> lv.display_t:
        """Starts LVGL on this panel, and returns its `lv.display_t`."""
        lv.init()
        display: lv.display_t = lv.display_create(self.width, self.height)
        _flush.attach(self.quarter_turns)
        return display

    def turn(self, quarter_turns: int) -> None:
        """Shows the picture upright on a device that is turned so far clockwise."""
        if (quarter_turns - self.quarter_turns) % 2:
            self.width, self.height = self.height, self.width
        self.quarter_turns = quarter_turns
        _flush.attach(quarter_turns)

    def has_work(self) -> bool:
        """A change to a widget or a new animation resumes a timer, which zeroes this."""
        return not lv.timer_get_time_until_next()

    def load_font(self, name: str) -> lv.font_t:
        """Its glyphs stay in the image, where the build froze them. "pack" is the font pack."""
        font, packed = lv.font_t(), None
        if name != "pack":
            packed = __import__("font_files." + name, None, None, ("PACKED",)).PACKED
        _font.init(font.__dereference__(), packed)
        return font

    def read_rows(self, top: int, count: int, step: int) -> bytes:
        """`count` rows of RGB565 from row `top` down, taking every `step`th row and column."""
        self._screen.require_panel()
        return _display.read_rows(top, count, step, self.quarter_turns)
