"""LVGL in the simulator's display process. boards/tab5/display.py has the same methods."""

from typing import TYPE_CHECKING, Any

from boards.sim.lvgl_link import PANEL

if TYPE_CHECKING:
    import lvgl as lv


class SimDisplay:
    width = 720
    height = 1280
    quarter_turns = 0

    def __init__(self, screen: Any = None) -> None:
        self._screen = screen

    def start(self) -> lv.display_t:
        """Starts LVGL on this panel, and returns its `lv.display_t`."""
        from boards.sim.lvgl_proxies import link  # Importing it connects.

        self._link = link
        display: lv.display_t = link.call(PANEL, "start", (self.width, self.height))
        return display

    def turn(self, quarter_turns: int) -> None:
        if (quarter_turns - self.quarter_turns) % 2:
            self.width, self.height = self.height, self.width
        self.quarter_turns = quarter_turns
        self._link.call(PANEL, "turn", (quarter_turns, self.width, self.height))

    def has_work(self) -> bool:
        """Any call counts: to ask LVGL would take a trip to its process at each turn."""
        return self._link.last_called != "timer_handler"

    def load_font(self, name: str) -> lv.font_t:
        font: lv.font_t = self._link.call(PANEL, "load_font", (name,))
        return font

    def reserve_pack(self, size: int) -> bool:
        return bool(self._link.call(PANEL, "reserve_pack", (size,)))

    def add_to_pack(self, piece: bytes) -> bool:
        return bool(self._link.call(PANEL, "add_to_pack", (self._link.attach(piece),)))

    def take_missing(self) -> int:
        code, self._link.missing = self._link.missing, 0
        return code

    def set_backlight(self, percent: int) -> None:
        self._screen.set_backlight(percent)

    def read_rows(self, top: int, count: int, step: int) -> bytes:
        """`count` rows of RGB565 from row `top` down, taking every `step`th row and column."""
        pixels: bytes = self._link.call(PANEL, "read_rows", (top, count, step))
        return pixels
