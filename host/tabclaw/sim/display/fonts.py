"""The packed fonts, shown to this process's LVGL by the Tab5's own drivers/font."""

import ctypes
from pathlib import Path
from typing import Any

import lvgl as lv


class FontDriver:
    """Stands for the Tab5's module `_font`."""

    def __init__(self, library: Path) -> None:
        self._library = ctypes.CDLL(str(library))
        self._in_use: list[bytes] = []  # LVGL holds a pointer into each.

    def init(self, font: memoryview, packed: bytes) -> None:
        self._in_use.append(packed)
        self._library.lvgl_font_init((ctypes.c_char * len(font)).from_buffer(font), packed)

    def load(self, file: Path) -> Any:
        font = lv.font_t()
        self.init(font.__dereference__(), file.read_bytes())
        return font
