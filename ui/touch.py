"""LVGL's pointer: the touch panel, or a finger played over serial. It spots the back swipe."""

import time
from typing import TYPE_CHECKING, Callable

import lvgl as lv

from ui import faults, theme

if TYPE_CHECKING:
    from ui.devices import DisplayDevice, TouchDevice

LONG_PRESS_MS = 600
BACK_EDGE_PX = theme.SPACE_9
BACK_TRAVEL_PX = 110
STILL_PX = 30
MAX_INJECTED_HOLD_MS = 30_000  # A host that dies with its finger down must not lock the screen.


class Touch:
    def __init__(
        self, panel: TouchDevice, display: DisplayDevice, on_inject: Callable[[], object]
    ) -> None:
        self._display = display
        self._on_inject = on_inject
        self._panel = panel
        self._injected: tuple[int, int] | None = None
        self._injected_at = 0
        self._start: tuple[int, int] | None = None
        self._is_swiping = False
        self._swiped_back = False
        self.has_moved = False  # Since the finger came down.
        self._on_read = faults.guarded(self._read)
        self._device = lv.indev_create()
        self._device.set_type(lv.INDEV_TYPE.POINTER)
        self._device.set_long_press_time(LONG_PRESS_MS)
        self._device.set_scroll_limit(theme.SPACE_SMALL)
        self._device.set_read_cb(self._on_read)
        self._timer = self._device.get_read_timer()
        self._is_reading = True

    @property
    def is_down(self) -> bool:
        return self._start is not None

    def inject(self, point: tuple[int, int] | None) -> None:
        """Puts a finger down, moves it, or with None lifts it."""
        self._on_inject()
        self._injected, self._injected_at = point, time.ticks_ms()
        self._device.read()
        self.pace()

    def pace(self) -> None:
        """Lets LVGL read the panel only while there is something to read."""
        panel = self._panel
        is_needed = bool(self._start) or panel.has_news or panel.needs_reading
        if is_needed != self._is_reading:
            self._is_reading = is_needed
            self._timer.resume() if is_needed else self._timer.pause()

    def ignore_press(self) -> None:
        """A finger that is down touches nothing more until it is lifted."""
        if self._start:
            self._device.wait_release()

    def take_back_swipe(self) -> bool:
        swiped, self._swiped_back = self._swiped_back, False
        return swiped

    def _read(self, _device: object, data: lv.indev_data_t) -> None:
        if time.ticks_diff(time.ticks_ms(), self._injected_at) > MAX_INJECTED_HOLD_MS:
            self._injected = None
        point = self._injected or self._upright(self._panel.read())
        data.state = lv.INDEV_STATE.PRESSED if point else lv.INDEV_STATE.RELEASED
        if point:
            position = data.point
            position.x, position.y = point
            self._follow(point)
        else:
            self._start = None

    def _upright(self, point: tuple[int, int] | None) -> tuple[int, int] | None:
        """Where a point of the panel lies in the picture."""
        display = self._display
        if not point or not display.quarter_turns:
            return point
        (x, y), right, bottom = point, display.width - 1, display.height - 1
        return ((right - y, x), (right - x, bottom - y), (y, bottom - x))[display.quarter_turns - 1]

    def _follow(self, point: tuple[int, int]) -> None:
        if self._start is None:
            self._start, self.has_moved, self._is_swiping = point, False, False
        across, down = point[0] - self._start[0], abs(point[1] - self._start[1])
        if max(abs(across), down) > STILL_PX:
            self.has_moved = True
        is_back = self._start[0] < BACK_EDGE_PX and across > max(BACK_TRAVEL_PX, 2 * down)
        if is_back and not self._is_swiping:
            self._is_swiping = self._swiped_back = True
            self._device.wait_release()  # What lies under the finger gets no tap.
