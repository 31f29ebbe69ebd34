"""The packed fonts, shown to this process's LVGL by the Tab5's own drivers/font."""

import ctypes
from pathlib import Path
from typing import Any

import lvgl as lv


class FontDriver:
    """Stands for the Tab5's module `_font`."""

    def __init__(self, library: Path) -> None:
        self._library = ctypes.CDLL(str(library))
        self._in_use: list[bytes | None] = []  # LVGL holds a pointer into each.
        self._library.pack_reserve.restype = self._library.pack_add.restype = ctypes.c_bool
        self.take_missing = self._library.lvgl_font_take_missing

    def init(self, font: memoryview, packed: bytes | None) -> None:
        self._in_use.append(packed)
        self._library.lvgl_font_init((ctypes.c_char * len(font)).from_buffer(font), packed)

    def reserve_pack(self, size: int) -> bool:
        return bool(self._library.pack_reserve(ctypes.c_size_t(size)))

    def add_to_pack(self, piece: bytes) -> bool:
        return bool(self._library.pack_add(bytes(piece), ctypes.c_size_t(len(piece))))

    def load(self, file: Path | None) -> Any:
        font = lv.font_t()
        self.init(font.__dereference__(), file.read_bytes() if file else None)
        return font
