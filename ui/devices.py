"""What the screen needs of a board. Import it under TYPE_CHECKING only."""

from typing import Protocol

import lvgl as lv


class DisplayDevice(Protocol):
    width: int  # As the picture stands now.
    height: int
    quarter_turns: int

    def start(self) -> lv.display_t: ...
    def turn(self, quarter_turns: int) -> None: ...
    def has_work(self) -> bool:
        """Whether LVGL may have been given something to do since `lv.timer_handler` ran."""

    def load_font(self, name: str) -> lv.font_t: ...
    def reserve_pack(self, size: int) -> bool:
        """Drops the font pack, and makes room for one of this size, if there is the memory."""

    def add_to_pack(self, piece: bytes) -> bool:
        """True once the pieces make a font, which is then in use."""

    def take_missing(self) -> int:
        """The code of a character that LVGL has since found in no font, or 0."""

    def set_backlight(self, percent: int) -> None: ...
    def read_rows(self, top: int, count: int, step: int) -> bytes: ...


class TouchDevice(Protocol):
    has_news: bool  # An interrupt sets it, and `read` clears it.
    needs_reading: bool  # At each frame, news or not.

    def read(self) -> tuple[int, int] | None:
        """Where on the unturned panel the finger is, or None while nothing presses."""


class KeyboardDevice(Protocol):
    has_news: bool

    def read(self) -> str | None:
        """A character, a key's name, or None."""
