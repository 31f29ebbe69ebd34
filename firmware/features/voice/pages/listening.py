"""The card, over any screen, that says what a spoken exchange is doing."""

from typing import Callable

import lvgl as lv

from firmware.features.voice.pages.strip import Strip
from ui import theme, widgets
from ui.bars import HOME_BAR_HEIGHT


class ListeningCard:
    def __init__(self, stop: Callable[[], None]) -> None:
        self._stop = stop
        self._strip: Strip | None = None

    def show(self, icon: str, text: str, level: int | None = None) -> None:
        if not self._strip:
            self._strip = Strip(lv.layer_top(), self._stop)
            widgets.styled(self._strip.root, align=lv.ALIGN.BOTTOM_MID, y=-HOME_BAR_HEIGHT)
            widgets.outlined(self._strip.card, theme.ACCENT).add_flag(lv.obj.FLAG.CLICKABLE)
        self._strip.show(icon, text, level)

    def close(self) -> None:
        if self._strip:
            self._strip.root.delete()
            self._strip = None
