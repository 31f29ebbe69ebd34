"""The bubble, its two angles, and the sensor's health."""

import math
import time
from typing import TYPE_CHECKING

import lvgl as lv

from apps.level import calibration
from apps.level.calibration import PERIOD_MS
from apps.level.steadiness import Window, angles
from system.errors import Failure
from ui import theme, widgets

if TYPE_CHECKING:
    from apps.parts import AppParts
    from drivers.imu.motion import Motion
    from ui.page import Page

DIAL_MARGIN_PX, BUBBLE_PX = 85, 116
RIM_DEGREES = 15
LEVEL_DEGREES = 0.5
SMOOTHING = 0.25  # The share of each new sample.
SAMPLES_PER_VERDICT = 15
SAMPLES_PER_READOUT = 5  # Digits that change faster cannot be read.

_HEALTH = {
    "starting": ("Sensor starting", theme.MUTED),
    "unavailable": ("Sensor not answering", theme.DANGER),
    "implausible": ("Implausible readings", theme.DANGER),
    "moving": ("Moving", theme.WARNING),
    "face_down": ("Face down", theme.WARNING),
    "steady": ("Steady", theme.SUCCESS),
}


class Level:
    def __init__(self, page: "Page", imu: "Motion") -> None:
        self._page = page
        self._imu = imu
        self._zero = calibration.load()
        self._smooth: list[float] = []
        self._window = Window()
        body = page.layout("Level")
        self._health = widgets.label(page.header, "", "small", pad_right=theme.SPACE_6)
        size = self._dial_px = page.shell.display.width - 2 * DIAL_MARGIN_PX
        self._bubble = _dial(widgets.centered(body, flex_grow=1, min_height=size), size)
        readouts = widgets.row(body)
        self._readouts = [_readout(readouts, name) for name in ("X · right edge", "Y · top edge")]
        self._note = widgets.paragraph(
            body, "", "small", theme.MUTED, text_align=lv.TEXT_ALIGN.CENTER, pad_top=theme.SPACE_2
        )
        self._footer = page.footer()
        self._offer_calibration()
        self._show_health("starting")
        page.spawn(self._run)

    async def _run(self) -> None:
        due_at = time.ticks_ms()
        while True:
            self._step()
            lv.refr_now(None)  # By itself, LVGL draws only 30 times a second.
            # Paced by the clock, so that the time a step takes does not slow the rate.
            wait_ms = max(1, time.ticks_diff(time.ticks_add(due_at, PERIOD_MS), time.ticks_ms()))
            due_at = time.ticks_add(time.ticks_ms(), wait_ms)
            await self._page.shell.rest.pause(wait_ms)

    def _step(self) -> None:
        if not self._imu.renew():
            self._smooth, self._window = [], Window()
            self._show_health(self._imu.state)
            for readout in self._readouts:
                widgets.set_text(readout, "–")
            widgets.show(self._bubble, False)
            return
        sample, window = self._imu.sample, self._window
        window.add(sample)
        earlier = self._smooth or window.mean()
        self._smooth = [old + SMOOTHING * (sample[axis] - old) for axis, old in enumerate(earlier)]
        (x, y), (zero_x, zero_y) = angles(*self._smooth), self._zero or (0, 0)
        x, y = x - zero_x, y - zero_y
        self._move_bubble(x, y)
        if window.count % SAMPLES_PER_READOUT == 1:
            self._show_angles(x, y)
        if window.count == SAMPLES_PER_VERDICT:
            self._show_health(window.health())
            self._window = Window()

    def _move_bubble(self, x: float, y: float) -> None:
        """Towards the higher side, as in a real one."""
        reach = (self._dial_px - BUBBLE_PX) / 2 - theme.SPACE_2
        scale = reach / max(RIM_DEGREES, math.sqrt(x * x + y * y))
        self._bubble.set_pos(round(x * scale), round(-y * scale))

    def _show_angles(self, x: float, y: float) -> None:
        for readout, degrees in zip(self._readouts, (x, y)):
            widgets.set_text(readout, f"{round(degrees * 10) / 10:.1f}°")
        self._bubble.set_state(lv.STATE.USER_1, max(abs(x), abs(y)) <= LEVEL_DEGREES)
        widgets.show(self._bubble)

    def _show_health(self, health: str) -> None:
        text, color = _HEALTH[health]
        if widgets.set_text(self._health, text):
            widgets.set_color(self._health, color)

    def _offer_calibration(self) -> None:
        footer = self._footer
        footer.clean()
        if self._zero:
            widgets.button(footer, "Reset", lambda: self._adopt(None), "secondary", flex_grow=1)
        widgets.button(footer, "Calibrate", lambda: self._page.spawn(self._calibrate), flex_grow=1)
        self._note.set_text("Calibrated" if self._zero else "Calibrate it on a level surface")

    async def _calibrate(self) -> None:
        self._page.shell.banners.clear(self._page)
        self._note.set_text("Calibrating. Keep it still.")
        self._footer.clean()
        bar = widgets.progress(widgets.row(self._footer, height=theme.TOUCH_MIN))
        try:
            self._adopt(await calibration.measure(self._imu, bar))
        except Failure as refusal:
            self._page.complain(str(refusal))
            self._offer_calibration()

    def _adopt(self, zero: tuple[float, float] | None) -> None:
        try:
            calibration.store(zero)
            self._zero = zero
        finally:
            self._offer_calibration()


def _dial(parent: lv.obj, dial_px: int) -> lv.obj:
    """Gives the bubble."""

    def disc(holder: lv.obj, size: int, **look: object) -> lv.obj:
        shape = {"width": size, "height": size, "radius": lv.RADIUS_CIRCLE}
        return widgets.box(holder, align=lv.ALIGN.CENTER, **(shape | look))

    dial = disc(parent, dial_px, bg_color=theme.SURFACE)
    for width, height in ((dial_px, theme.HAIRLINE), (theme.HAIRLINE, dial_px)):
        widgets.box(dial, width=width, height=height, bg_color=theme.BORDER, align=lv.ALIGN.CENTER)
    for size in (dial_px, dial_px * 3 // 4, dial_px // 2 + 1):
        widgets.outlined(disc(dial, size))
    bubble = disc(dial, BUBBLE_PX, bg_color=theme.WARNING)
    disc(dial, BUBBLE_PX + theme.SPACE_6, border_width=2 * theme.HAIRLINE, border_color=theme.TEXT)
    return widgets.styled(bubble, lv.STATE.USER_1, bg_color=theme.SUCCESS)


def _readout(parent: lv.obj, name: str) -> lv.obj:
    card = widgets.card(parent, flex_grow=1, pad_gap=theme.SPACE_1, text_align=lv.TEXT_ALIGN.CENTER)
    widgets.line(card, name, "small", theme.MUTED)
    return widgets.line(card, "–", "title")


def build(page: "Page", parts: AppParts) -> None:
    Level(page, parts.imu)
