"""The pill that says the camera or the microphone is on. A tap turns it off."""

import asyncio
from typing import Callable

import lvgl as lv

from ui import icons, theme, widgets

LINGER_MS = 1500  # One photo takes less than a second, which is easy to miss.
_HEIGHT = theme.SPACE_12
_PILL = {
    "width": widgets.FIT,
    "height": _HEIGHT,
    "pad_hor": _HEIGHT // 2 - 2,
    "pad_gap": theme.LABEL_GAP,
}
_WAKE_WORD = "overhearing"
_LOOKS = {
    "camera": (icons.CAMERA, "Camera on"),
    "microphone": (icons.MICROPHONE, "Mic on"),
    _WAKE_WORD: (icons.MICROPHONE, "Wake word"),
}


class PrivacyIndicator:
    """The pill. It lies on LVGL's system layer, which no app or dialog can cover.

    `on_reach` is told how far from the screen's left edge it ends.
    """

    def __init__(
        self, turn_off: dict[str, Callable[[], None]], on_reach: Callable[[int], None]
    ) -> None:
        self._on_reach = on_reach
        self._turn_off = turn_off
        self._shown: dict[str, asyncio.Task[None] | None] = {}  # With the task that will hide it.
        self._pill: lv.obj | None = None

    def set(self, part: str, is_on: bool) -> None:
        if hiding := self._shown.get(part):
            hiding.cancel()
        self._shown[part] = None if is_on else asyncio.create_task(self._hide_soon(part))
        if is_on:
            self._draw()

    async def _hide_soon(self, part: str) -> None:
        await asyncio.sleep_ms(LINGER_MS)
        del self._shown[part]
        self._draw()

    def _draw(self) -> None:
        if self._pill:
            self._pill.delete()
            self._pill = None
        if not self._shown:
            self._on_reach(0)
            return
        parts = self._foremost()
        # Dark for the wake word, so that a recording, which may leave the device, stands out.
        fill, ink = theme.SUCCESS, theme.BACKGROUND
        if parts == [_WAKE_WORD]:
            fill, ink = theme.RAISED, theme.SUCCESS
        pill = self._pill = widgets.row(lv.layer_sys(), bg_color=fill, **_PILL)
        # Over the title, the least that it could hide.
        widgets.styled(pill, radius=lv.RADIUS_CIRCLE, x=theme.SPACE_6, y=theme.SPACE_3)
        pill.set_ext_click_area((theme.TOUCH_MIN - _HEIGHT) // 2)
        for part in parts:
            icon, name = _LOOKS[part]
            widgets.label(pill, icon, "icon", ink)
            if len(parts) == 1:
                widgets.label(pill, name, "small", ink)
        widgets.on_tap(pill, self._stop_all)
        pill.update_layout()
        self._on_reach(theme.SPACE_6 + pill.get_width())

    def _foremost(self) -> list[str]:
        if "microphone" in self._shown:
            return sorted([part for part in self._shown if part != _WAKE_WORD])
        return sorted(self._shown)

    def _stop_all(self) -> None:
        for part in self._foremost():
            if not self._shown[part]:
                self._turn_off[part]()
