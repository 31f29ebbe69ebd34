"""LVGL on the Tab5's panel. The simulator has boards/sim/display.py in its place."""

import io
import struct
from typing import TYPE_CHECKING, Any

import _display
import lvgl as lv

from boards.tab5 import fonts

if TYPE_CHECKING:
    from boards.tab5.devices.screen import Screen

_BAND_ROWS = 64  # LVGL draws this much at a time, so that the panel shows nothing half drawn.
_FONT_DRIVE = "F"
_FONT_CACHE_BYTES = 4096  # The loader reads a byte at a time.


class Display:
    width = 720
    height = 1280

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self.set_backlight = screen.set_backlight

    def start(self) -> lv.display_t:
        """Starts LVGL on this panel, and returns its `lv.display_t`."""
        lv.init()
        self._fonts = _FontDrive()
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
        font: lv.font_t = lv.binfont_create(f"{_FONT_DRIVE}:{name}")
        return font

    def read_rows(self, top: int, count: int, step: int) -> bytes:
        """`count` rows of RGB565 from row `top` down, taking every `step`th row and column."""
        self._screen.require_panel()
        return _display.read_rows(top, count, step)

    def _flush(self, _lv_display: object, area: Any, _pixels: object) -> None:
        if not self._screen.problem:
            _display.draw(area.x1, area.y1, area.x2, area.y2, self._band)
        self._display.flush_ready()


class _FontDrive:
    """Shows the frozen fonts to LVGL as files, one open at a time: its loader takes only those."""

    def __init__(self) -> None:
        drive = self._drive = lv.fs_drv_t()
        drive.init()
        drive.letter = ord(_FONT_DRIVE)
        drive.cache_size = _FONT_CACHE_BYTES
        drive.open_cb = self._open
        drive.close_cb = self._close
        drive.read_cb = self._read
        drive.seek_cb = self._seek
        drive.tell_cb = self._tell
        drive.register()

    def _open(self, _drive: object, name: str, _mode: int) -> object:
        self._file = io.BytesIO(fonts.read(name))
        return {"name": name}  # The binding takes any dict as a handle.

    def _close(self, _drive: object, _handle: object) -> object:
        del self._file
        return lv.FS_RES.OK

    def _read(self, _drive: object, _handle: object, into: Any, size: int, count: Any) -> object:
        return _answer(count, self._file.readinto(into.__dereference__(size)))

    def _seek(self, _drive: object, _handle: object, position: int, whence: int) -> object:
        self._file.seek(position, whence)
        return lv.FS_RES.OK

    def _tell(self, _drive: object, _handle: object, position: Any) -> object:
        return _answer(position, self._file.tell())


def _answer(pointer: Any, number: int) -> object:
    struct.pack_into("<I", pointer.__dereference__(4), 0, number)
    return lv.FS_RES.OK
