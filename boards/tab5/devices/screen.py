"""The panel, its touch chip and its backlight."""

import asyncio
import time
from typing import TYPE_CHECKING, Callable

import _display
from machine import PWM, Pin

from boards.tab5 import panel_choice
from drivers.chips.gt911 import Gt911
from drivers.chips.st712x import St712x
from drivers.devices import Unavailable, unavailable
from system import log

if TYPE_CHECKING:
    from boards.tab5.mainboard import Mainboard
    from system.rest import Rest

_BACKLIGHT = 22
_BACKLIGHT_HZ = 5000
_TOUCH_INTERRUPT = 23
_DETECT_EVERY_MS = 25
_DETECT_FOR_MS = 600
_FIRST_FRAME_MS = 25
_POLL_MS = 40  # A GT911 keeps a tap until it is read, so a late look misses none.
_ASLEEP_POLL_MS = 500
_RETRY_TOUCH_MS = 1000  # A stuck bus makes each read wait for its timeout.
_NO_TOUCH = "No answer from the touch chip."
_ST712X_BY_FIRMWARE = {1: "st7121", 3: "st7123"}
_FALLBACK = "st7123"  # Starting an ST712x as an ILI9881C hangs, so that is never a guess.


class Screen:
    panels = panel_choice.PANELS
    choose = staticmethod(panel_choice.store)

    def __init__(self, board: Mainboard) -> None:
        self.panel = _FALLBACK
        self.source = "assumed"  # Or detected, or chosen.
        self.problem = "The panel was not started."
        self.touch_problem = _NO_TOUCH
        self.is_asleep = False
        self.on_sleep_or_wake: Callable[[], object] = lambda: None  # Called in the dark.
        self.has_news = True  # The touch chip has something to be read.
        self.needs_reading = False  # Even without news: a finger is down, or the last read failed.
        self.used_at = time.ticks_ms()
        self.last_point: tuple[int, int] | None = None
        self._board = board
        self._percent = 0
        self._most_percent = 100  # Less while it is dimmed.
        self._touch: St712x | Gt911 | None = None
        self._touch_failed_at = 0
        self._is_waking_touch = False
        self._backlight = PWM(Pin(_BACKLIGHT), freq=_BACKLIGHT_HZ, duty_u16=0)
        # A GT911 takes its address from this pin as it leaves reset.
        self._interrupt = Pin(_TOUCH_INTERRUPT, Pin.OUT, value=1)

    def start(self) -> None:
        """Call it once the panel is out of reset."""
        self._detect()
        chosen = panel_choice.begin_trial()
        if chosen == "ili9881c" and isinstance(self._touch, St712x):
            log.warning("An ST712x answers, so the choice of the ILI9881C is ignored.")
        elif chosen:
            self.panel, self.source = chosen, "chosen"
        log.info(f"Panel: {self.panel.upper()} ({self.source})")
        try:
            _display.start(self.panel)
            self._board.wait_ms(_FIRST_FRAME_MS)
            self.problem = ""
        except OSError as error:
            self.problem = str(unavailable("panel", error))
            log.warning(self.problem)
        if chosen:
            panel_choice.end_trial()

    def set_backlight(self, percent: int) -> None:
        self._percent = percent
        is_dark = self.is_asleep or self.problem
        self._backlight.duty_u16(0 if is_dark else min(percent, self._most_percent) * 0xFFFF // 100)

    def dim(self, most_percent: int) -> None:
        """Holds the backlight down, until a touch or `wake`. 100 lets it go."""
        if most_percent != self._most_percent:
            self._most_percent = most_percent
            self.set_backlight(self._percent)

    def sleep(self) -> None:
        if not self.is_asleep:
            self.is_asleep = True
            self.set_backlight(self._percent)
            self._turn_panel(False)
            self.on_sleep_or_wake()

    def wake(self) -> None:
        self.used_at = time.ticks_ms()
        self.dim(100)
        if self.is_asleep:
            self.is_asleep = False
            self._turn_panel(True)
            self.on_sleep_or_wake()
            self.set_backlight(self._percent)

    async def watch_touch(self, rest: Rest) -> None:
        """Stands in for the interrupt that a GT911 does not have on this board."""
        while isinstance(self._touch, Gt911):
            try:
                self.has_news = self.has_news or self._touch.has_news()
                await rest.pause(_POLL_MS, _ASLEEP_POLL_MS)
            except OSError:
                await asyncio.sleep_ms(_RETRY_TOUCH_MS)

    def read(self) -> tuple[int, int] | None:
        """The finger. One that wakes the screen presses nothing, as its owner could not see."""
        self.has_news = False
        point = self._read_chip()
        self.needs_reading = bool(point or (self._touch and self.touch_problem))
        self._is_waking_touch = bool(point) and (self.is_asleep or self._is_waking_touch)
        if point:
            self.last_point = point
            self.wake()
        return None if self._is_waking_touch else point

    def require_panel(self) -> None:
        if self.problem:
            raise Unavailable(self.problem)

    def require_touch(self) -> None:
        """Asks the chip now, since nothing else does while nobody touches it."""
        if not (self._touch and self._probe(type(self._touch))):
            raise Unavailable(_NO_TOUCH)

    def _turn_panel(self, is_on: bool) -> None:
        """An ST712x senses touch through its panel, so only an ILI9881C is ever turned off."""
        if self.panel == "ili9881c" and not self.problem:
            try:
                _display.turn(is_on)
            except OSError as error:
                log.warning(str(unavailable("panel", error)))

    def _note_news(self, _pin: Pin) -> None:
        self.has_news = True

    def _detect(self) -> None:
        """By the touch chip: over DSI an ST7121 passes for an ST7123, and a read can stall."""
        for _ in range(_DETECT_FOR_MS // _DETECT_EVERY_MS):
            self._touch = self._probe(St712x) or self._probe(Gt911)
            panel = self._panel_beside_touch()
            if panel:
                self.panel, self.source = panel, "detected"
                break
            self._board.wait_ms(_DETECT_EVERY_MS)
        if isinstance(self._touch, Gt911):
            self._interrupt.value(0)  # The board's pull-up would keep it from reporting.
        else:
            self._interrupt.init(Pin.IN)
            self._interrupt.irq(self._note_news, Pin.IRQ_FALLING)
        if self._touch:
            self.touch_problem = ""
        else:
            log.warning(self.touch_problem)

    def _probe(self, chip: type[St712x | Gt911]) -> St712x | Gt911 | None:
        try:
            return chip(self._board.i2c)
        except OSError:
            return None

    def _panel_beside_touch(self) -> str | None:
        if isinstance(self._touch, St712x):
            return _ST712X_BY_FIRMWARE.get(self._touch.firmware)
        return "ili9881c" if self._touch else None

    def _read_chip(self) -> tuple[int, int] | None:
        if not self._touch or (
            self.touch_problem
            and time.ticks_diff(time.ticks_ms(), self._touch_failed_at) < _RETRY_TOUCH_MS
        ):
            return None
        try:
            point = self._touch.read()
        except OSError as error:
            self.touch_problem = str(unavailable("touch chip", error))
            self._touch_failed_at = time.ticks_ms()
            return None
        self.touch_problem = ""
        return point


def create(board: Mainboard) -> Screen:
    return Screen(board)
