"""What the screen needs of a board. Import it under TYPE_CHECKING only."""

from typing import Protocol

import lvgl as lv


class DisplayDevice(Protocol):
    width: int
    height: int

    def start(self) -> lv.display_t: ...
    def load_font(self, name: str) -> lv.font_t: ...
    def set_backlight(self, percent: int) -> None: ...
    def read_rows(self, top: int, count: int, step: int) -> bytes: ...


class TouchDevice(Protocol):
    def read(self) -> tuple[int, int] | None:
        """Where the finger is, or None while nothing presses."""


class KeyboardDevice(Protocol):
    def read(self) -> str | None:
        """A character, a key's name, or None."""
