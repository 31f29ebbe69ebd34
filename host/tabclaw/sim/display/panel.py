"""What the Tab5 has in hardware: the frame buffer and the stored fonts."""

import mmap
import struct
from pathlib import Path
from typing import Any

import lvgl as lv

from tabclaw.sim.display.fonts import FontDriver
from tabclaw.sim.display.stopwatch import STOPWATCH

HEADER_BYTES = 16  # A 32-bit count of frames, then the backlight in percent.
PIXEL_BYTES = 2


class Panel:
    def __init__(self, fonts: Path, font_driver: Path) -> None:
        self._changed: list[tuple[int, int]] = []
        lv.init()
        self._driver = FontDriver(font_driver)
        self._fonts = {file.stem: self._driver.load(file) for file in fonts.glob("*.font")}

    def attach(self, frame: Path) -> None:
        with frame.open("r+b") as file:
            self._frame = mmap.mmap(file.fileno(), 0)

    def start(self, width: int, height: int) -> Any:
        self._row_bytes = width * PIXEL_BYTES
        self._pixels = bytearray(self._row_bytes * height)
        self._display = lv.display_create(width, height)
        self._display.set_color_format(lv.COLOR_FORMAT.RGB565)
        mode = lv.DISPLAY_RENDER_MODE.DIRECT
        self._display.set_buffers(self._pixels, None, len(self._pixels), mode)
        self._display.set_flush_cb(lambda *args: STOPWATCH.timed("", self._flush, *args))
        return self._display

    def load_font(self, name: str) -> Any:
        return self._fonts[name]

    def read_rows(self, top: int, count: int, step: int) -> bytes:
        pixels = memoryview(self._pixels).cast("H")
        width = self._row_bytes // PIXEL_BYTES
        rows = range(top, top + count * step, step)
        return b"".join(pixels[y * width : (y + 1) * width : step].tobytes() for y in rows)

    def _flush(self, _display: Any, area: Any, _pixels: Any) -> None:
        self._changed.append((area.y1 * self._row_bytes, (area.y2 + 1) * self._row_bytes))
        STOPWATCH.flushed_bytes += area.get_size() * PIXEL_BYTES
        if self._display.flush_is_last():  # Viewers see whole frames only.
            pixels = memoryview(self._pixels)
            for start, end in set(self._changed):
                self._frame[HEADER_BYTES + start : HEADER_BYTES + end] = pixels[start:end]
            self._changed.clear()
            self._count_frame()
        self._display.flush_ready()

    def _count_frame(self) -> None:
        (count,) = struct.unpack_from("<I", self._frame)
        struct.pack_into("<I", self._frame, 0, (count + 1) % 2**32)
