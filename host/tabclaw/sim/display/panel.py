"""What the Tab5 has in hardware: the frame buffer and the stored fonts."""

import mmap
import struct
from pathlib import Path
from typing import Any

import lvgl as lv

from tabclaw.sim.display.fonts import FontDriver
from tabclaw.sim.display.stopwatch import STOPWATCH

HEADER_BYTES = 16  # A 32-bit count of frames, the backlight in percent, and the quarter turns.
TURNS_OFFSET = 5
PIXEL_BYTES = 2
TURNED_COPY_COST = 2  # Pixel by pixel, against `memcpy`. It is a guess.


class Panel:
    def __init__(self, fonts: Path, font_driver: Path) -> None:
        self._changed: list[tuple[int, int]] = []
        lv.init()
        self._driver = FontDriver(font_driver)
        self._fonts = {file.stem: self._driver.load(file) for file in fonts.glob("*.font")}
        self._fonts["pack"] = self._driver.load(None)
        self.reserve_pack, self.add_to_pack = self._driver.reserve_pack, self._driver.add_to_pack
        self.take_missing = self._driver.take_missing

    def attach(self, frame: Path) -> None:
        with frame.open("r+b") as file:
            self._frame = mmap.mmap(file.fileno(), 0)

    def start(self, width: int, height: int) -> Any:
        self._pixels = bytearray(width * height * PIXEL_BYTES)
        self._display = lv.display_create(width, height)
        self._display.set_color_format(lv.COLOR_FORMAT.RGB565)
        self._shape(0, width)
        self._display.set_flush_cb(lambda *args: STOPWATCH.timed("", self._flush, *args))
        return self._display

    def turn(self, quarter_turns: int, width: int, height: int) -> None:
        self._display.set_resolution(width, height)
        self._shape(quarter_turns, width)

    def load_font(self, name: str) -> Any:
        return self._fonts[name]

    def read_rows(self, top: int, count: int, step: int) -> bytes:
        pixels = memoryview(self._pixels).cast("H")
        width = self._row_bytes // PIXEL_BYTES
        rows = range(top, top + count * step, step)
        return b"".join(pixels[y * width : (y + 1) * width : step].tobytes() for y in rows)

    def _shape(self, quarter_turns: int, width: int) -> None:
        self._quarter_turns, self._row_bytes = quarter_turns, width * PIXEL_BYTES
        mode = lv.DISPLAY_RENDER_MODE.DIRECT
        self._display.set_buffers(self._pixels, None, len(self._pixels), mode)

    def _flush(self, _display: Any, area: Any, _pixels: Any) -> None:
        self._changed.append((area.y1 * self._row_bytes, (area.y2 + 1) * self._row_bytes))
        cost = TURNED_COPY_COST if self._quarter_turns else 1
        STOPWATCH.flushed_bytes += cost * area.get_size() * PIXEL_BYTES
        if self._display.flush_is_last():  # Viewers see whole frames only.
            pixels = memoryview(self._pixels)
            for start, end in set(self._changed):
                self._frame[HEADER_BYTES + start : HEADER_BYTES + end] = pixels[start:end]
            self._changed.clear()
            self._frame[TURNS_OFFSET] = self._quarter_turns
            self._count_frame()
        self._display.flush_ready()

    def _count_frame(self) -> None:
        (count,) = struct.unpack_from("<I", self._frame)
        struct.pack_into("<I", self._frame, 0, (count + 1) % 2**32)
