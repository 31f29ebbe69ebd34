"""LVGL on the Tab5's panel. The simulator has boards/sim/display.py in its place."""

from typing import TYPE_CHECKING, Any

import _display
import _font
import lvgl as lv

if TYPE_CHECKING:
    from boards.tab5.devices.screen import Screen

_BAND_ROWS = 64  # LVGL draws this much at a time, so that the panel shows nothing half drawn.


class Display:
    width = 720
    height = 1280

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self.set_backlight = screen.set_backlight

    def start(self) -> lv.display_t:
        """Starts LVGL on this panel, and returns its `lv.display_t`."""
        lv.init()
        self._band = bytearray(2 * self.width * _BAND_ROWS)
        display: lv.display_t = lv.display_create(self.width, self.height)
        self._display = display
        display.set_color_format(lv.COLOR_FORMAT.RGB565)
        display.set_buffers(self._band, None, len(self._band), lv.DISPLAY_RENDER_MODE.PARTIAL)
        display.set_flush_cb(self._flush)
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

    def _flush(self, _lv_display: object, area: Any, _pixels: object) -> None:
        if not self._screen.problem:
            _display.draw(area.x1, area.y1, area.x2, area.y2, self._band)
        self._display.flush_ready()
