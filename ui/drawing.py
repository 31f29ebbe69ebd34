"""Runs LVGL while it has something to do, and never while the screen sleeps."""

import asyncio
import time
from typing import TYPE_CHECKING, Callable

import lvgl as lv

from system import waiting
from ui import faults

if TYPE_CHECKING:
    from system.rest import Rest
    from ui.devices import DisplayDevice, KeyboardDevice, TouchDevice

FRAME_MS = 33
LONGEST_REST_MS = 60_000
LONG_LAYOUT_MS = 10


def redraw_after(change: Callable[..., object], *args: object) -> None:
    """For a change to most of the screen: LVGL need not work out what each of its steps covers."""
    display = lv.display_get_default()
    display.enable_invalidation(False)
    try:
        change(*args)
    finally:
        display.enable_invalidation(True)
        lv.screen_active().invalidate()


class Drawing:
    """The screen's loop, and LVGL's clock."""

    def __init__(
        self, display: DisplayDevice, panel: TouchDevice, keys: KeyboardDevice | None, rest: Rest
    ) -> None:
        self._display = display
        self._panel = panel
        self._keys = keys
        self._rest = rest
        self._told_at = time.ticks_ms()
        self._is_parked = False
        self._work = waiting.Condition(self._has_work)
        self._refresh = lv.display_get_default().get_refr_timer()
        self._has_new_page = False
        self.on_missing_glyph: Callable[[int], object] = lambda code: None
        self.page_shown = asyncio.Event()  # The newest page has had a frame, or nobody looks.
        self.spent = time.ticks_ms()  # Ticks that pass only while LVGL runs.

    def expect_page(self) -> None:
        """Building a page, laying it out and drawing it then each take a turn of the loop."""
        self._has_new_page = True
        self._refresh.reset()  # A tap's page is built inside `timer_handler`, which would draw it.
        if not self._is_parked:
            self.page_shown.clear()

    def tell_time(self) -> None:
        """LVGL's clock stands still between frames, however long that is."""
        now = time.ticks_ms()
        lv.tick_inc(abs(time.ticks_diff(now, self._told_at)))  # Negative after days of sleep.
        self._told_at = now

    def untouched_ms(self) -> int:
        self.tell_time()
        return int(lv.display_get_default().get_inactive_time())

    async def run(self, prepare: Callable[[], bool]) -> None:
        """`prepare` runs ahead of each frame, and says whether it wants the next one too."""
        while True:
            await self._sleep()
            self.tell_time()
            is_moving = prepare()
            await self._lay_out()
            began = time.ticks_ms()
            due_ms = lv.timer_handler()
            self._count_since(began)
            if code := self._display.take_missing():
                faults.guarded(self.on_missing_glyph)(code)
            if self._has_new_page:
                await asyncio.sleep_ms(0)
                continue
            self.page_shown.set()
            if is_moving or due_ms <= FRAME_MS:
                await asyncio.sleep_ms(max(1, min(due_ms, FRAME_MS)))
            else:
                await waiting.wait(self._work, min(due_ms, LONGEST_REST_MS))

    async def _lay_out(self) -> None:
        """Ahead of `timer_handler`, so that other tasks can run between a layout and its frame."""
        began, screen = time.ticks_ms(), lv.screen_active()
        if self._has_new_page:
            self._has_new_page = False
            redraw_after(screen.update_layout)
            self._refresh.ready()
        else:
            screen.update_layout()
        if self._count_since(began) > LONG_LAYOUT_MS:
            await asyncio.sleep_ms(0)

    def _count_since(self, began: int) -> int:
        took_ms = time.ticks_diff(time.ticks_ms(), began)
        self.spent = time.ticks_add(self.spent, took_ms)
        return took_ms

    async def _sleep(self) -> None:
        """Until the screen wakes, as a finger or a key makes it."""
        panel = self._panel
        while self._rest.is_asleep and not (self._keys and self._keys.has_news):
            self._is_parked = True
            self.page_shown.set()
            await waiting.wait(self._work, None)
            self._is_parked = False
            if self._rest.is_asleep and panel.has_news:
                panel.read()

    def _has_work(self) -> bool:
        if self._panel.has_news or (self._keys and self._keys.has_news):
            return True
        if self._is_parked:
            return not self._rest.is_asleep
        return self._rest.is_asleep or faults.is_any_unshown() or self._display.has_work()
