"""The strip that says what the voice is doing."""

from typing import Callable

import lvgl as lv

from ui import icons, theme, widgets
from ui.page import FOOTER_HEIGHT

_TIME_WIDTH = 76


class Strip:
    def __init__(self, parent: lv.obj, stop: Callable[[], None]) -> None:
        self.root = widgets.row(parent, pad_hor=theme.SPACE_LARGE, pad_top=theme.SPACE_2)
        look = {"bg_color": theme.SURFACE, "radius": theme.RADIUS_CARD, "height": FOOTER_HEIGHT}
        card = self.card = widgets.row(
            self.root,
            pad_left=theme.SPACE_LARGE,
            pad_right=theme.SPACE_3,
            pad_gap=theme.SPACE_6,
            **look,
        )
        self._icon = widgets.label(card, "", "icon", theme.ACCENT)
        self._spinner = widgets.spinner(card)
        middle = widgets.column(card, flex_grow=1, pad_gap=theme.SPACE_3)
        self._text = widgets.line(middle, "", "small")
        self._meter = widgets.column(middle)
        self._set_level = widgets.sound_meter(self._meter)
        self._time = widgets.label(card, "", "small", theme.MUTED, width=_TIME_WIDTH)
        self._stop = widgets.icon_button(card, icons.STOP, stop)

    def show(self, icon: str, text: str, level: int | None = None, time: str = "") -> None:
        """With no `icon` it has a spinner. A `time` takes the place of Stop."""
        widgets.set_text(self._icon, icon)
        if widgets.set_text(self._text, text):
            widgets.show(self._meter, level is not None)
            widgets.show(self._time, time)
            widgets.show(self._icon, icon)
            widgets.show(self._spinner, not icon)
            widgets.show(self._stop, not time)
        if level is not None:
            self._set_level(level)
            widgets.set_text(self._time, time)
