"""LVGL in the simulator's display process. boards/tab5/display.py has the same four methods."""

from typing import Any

from boards.sim.lvgl_link import PANEL


class Display:
    width = 720
    height = 1280

    def __init__(self, screen: Any = None) -> None:
        self._screen = screen

    def start(self) -> object:
        """Starts LVGL on this panel, and returns its `lv.display_t`."""
        from boards.sim.lvgl_proxies import link  # Importing it connects.

        self._link = link
        return link.call(PANEL, "start", (self.width, self.height))

    def load_font(self, name: str) -> object:
        return self._link.call(PANEL, "load_font", (name,))

    def set_backlight(self, percent: int) -> None:
        self._screen.set_backlight(percent)

    def read_rows(self, top: int, count: int, step: int) -> bytes:
        """`count` rows of RGB565 from row `top` down, taking every `step`th row and column."""
        pixels: bytes = self._link.call(PANEL, "read_rows", (top, count, step))
        return pixels
