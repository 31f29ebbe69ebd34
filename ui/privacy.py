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
_LOOKS = {"camera": (icons.CAMERA, "Camera"), "microphone": (icons.MICROPHONE, "Mic")}


class PrivacyIndicator:
    """The pill. It lies on LVGL's system layer, which no app or dialog can cover."""

    def __init__(self, turn_off: dict[str, Callable[[], None]]) -> None:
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
            return
        pill = self._pill = widgets.row(lv.layer_sys(), bg_color=theme.SUCCESS, **_PILL)
        # Over the title, the least that it could hide.
        widgets.styled(pill, radius=lv.RADIUS_CIRCLE, x=theme.SPACE_6, y=theme.SPACE_3)
        pill.set_ext_click_area((theme.TOUCH_MIN - _HEIGHT) // 2)
        for part in sorted(self._shown):
            icon, name = _LOOKS[part]
            widgets.label(pill, icon, "icon", theme.BACKGROUND)
            if len(self._shown) == 1:
                widgets.label(pill, name + " on", "small", theme.BACKGROUND)
        widgets.on_tap(pill, self._stop_all)

    def _stop_all(self) -> None:
        for part in list(self._shown):
            if not self._shown[part]:
                self._turn_off[part]()
