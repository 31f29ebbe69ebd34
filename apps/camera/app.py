"""The viewfinder. The camera is on only while this page is in front."""

import asyncio
import time
from typing import TYPE_CHECKING

import lvgl as lv

from apps.camera import OWNER
from apps.files import card_pages
from apps.files.pixels import page_pixels
from drivers.camera import broker
from system.errors import Failure, HardwareError
from ui import icons, states, theme, widgets

if TYPE_CHECKING:
    from apps.parts import AppParts
    from ui.page import Page

CONTROLS_HEIGHT = 232
SHUTTER_PX = theme.BADGE + theme.SPACE_2
FRAME_GAP_MS = 33
NO_FRAME_MS = 3000
NEWS_MS = 3000


class Viewfinder:
    def __init__(self, page: "Page", parts: AppParts) -> None:
        self._page = page
        self._parts = parts
        self._memory = page.shell.app.memory
        self._memory.setdefault("mirror", True)  # The camera faces its user.
        height = page.shell.page_height - CONTROLS_HEIGHT
        self._size = height * broker.WIDTH // broker.HEIGHT, height  # So that nothing is cropped.
        self._is_running = False
        self._turns: int | None = None  # From the tap on the shutter until the photo is saved.
        self._saved_at: int | None = None
        self._stage = widgets.centered(page.root, flex_grow=1, height=0)
        self._status = widgets.line(
            page.root, "", "small", theme.MUTED, text_align=lv.TEXT_ALIGN.CENTER
        )
        self._build_controls()
        card_pages.wait_for_card(page, parts.card, self._show_status)
        page.on_return = self._start
        self._start()

    def _build_controls(self) -> None:
        page, spread = self._page, lv.FLEX_ALIGN.SPACE_EVENLY
        row = widgets.row(
            page.root, pad_top=theme.SPACE_SMALL, pad_bottom=theme.SPACE_2, flex_main_place=spread
        )
        side = {"width": theme.TOUCH_LARGE, "height": theme.TOUCH_LARGE, "bg_color": theme.RAISED}
        open_gallery = page.opener(page.shell.build, "apps.camera.gallery")
        widgets.icon_button(row, icons.GALLERY, open_gallery, **side)
        disc = {"width": SHUTTER_PX, "height": SHUTTER_PX, "bg_color": theme.TEXT}
        ring = {"border_width": theme.SPACE_2, "border_color": theme.MUTED}
        self._shutter = widgets.icon_button(
            row, icons.CAMERA, self._press_shutter, theme.BACKGROUND, **(disc | ring)
        )
        self._mirror = widgets.icon_button(row, icons.MIRROR, self._toggle_mirror, **side)
        widgets.styled(self._mirror, lv.STATE.USER_1, bg_color=theme.PRIMARY)
        self._mirror.set_state(lv.STATE.USER_1, self._memory["mirror"])

    def _toggle_mirror(self) -> None:
        self._memory["mirror"] = not self._memory["mirror"]
        self._mirror.set_state(lv.STATE.USER_1, self._memory["mirror"])

    def _press_shutter(self) -> None:
        self._turns = self._parts.imu.quarter_turns()  # Now, however the hand moves afterwards.
        self._shutter.add_state(lv.STATE.DISABLED)
        self._show_status()

    def _start(self) -> None:
        if not self._is_running:
            self._is_running = True
            self._shutter.add_state(lv.STATE.DISABLED)
            states.waiting(self._stage, "Starting the camera")
            self._page.spawn(self._run)

    async def _run(self) -> None:
        from apps.camera import gallery  # Only now, after the first frame.

        try:
            await gallery.last_photo_saved(self._parts.camera)
            async with self._parts.camera.lease(OWNER) as lease:
                await self._preview(lease)
        except HardwareError as error:
            self._show_failure(error)
        except MemoryError:
            self._show_failure(states.no_memory())
        finally:
            self._is_running, self._turns = False, None

    def _show_failure(self, error: Failure) -> None:
        if self._page.is_open:
            self._shutter.add_state(lv.STATE.DISABLED)
            self._status.set_text("")
            action = "Turn on" if error.code == "cancelled" else "Try again"
            state = states.failure(self._stage, error)
            widgets.button(state, action, self._start, width=theme.LONE_BUTTON - theme.SPACE_5)

    async def _preview(self, lease: broker.Lease) -> None:
        width, height = self._size
        pixels, canvas, seen_at = page_pixels(self._page.shell), None, time.ticks_ms()
        try:
            while self._page.is_in_front or self._turns is not None:
                if self._turns is not None:
                    await self._shoot(lease, self._turns)
                    seen_at = time.ticks_ms()
                elif lease.preview_into(pixels, width, height, self._memory["mirror"]):
                    canvas = canvas or self._add_canvas(pixels)
                    canvas.invalidate()
                    seen_at = time.ticks_ms()
                elif time.ticks_diff(time.ticks_ms(), seen_at) > NO_FRAME_MS:
                    raise broker.no_frame()
                self._show_status()
                await asyncio.sleep_ms(FRAME_GAP_MS)
        except asyncio.CancelledError:
            if self._turns is not None:
                await self._save(lease, self._turns)
            raise
        finally:
            if self._page.is_open:
                self._stage.clean()  # LVGL holds a bare pointer to the pixels.

    def _add_canvas(self, pixels: bytearray) -> lv.obj:
        self._stage.clean()
        canvas = widgets.styled(lv.canvas(self._stage), max_height=widgets.FULL)
        canvas.set_buffer(pixels, *self._size, lv.COLOR_FORMAT.RGB565)
        self._shutter.remove_state(lv.STATE.DISABLED)
        return canvas

    async def _shoot(self, lease: broker.Lease, turns: int) -> None:
        """On a task of its own, so that leaving the app at once does not lose the photo."""
        saving = asyncio.create_task(self._save(lease, turns))
        try:
            while not saving.done():
                await asyncio.sleep_ms(FRAME_GAP_MS)
        finally:
            await saving
        self._shutter.remove_state(lv.STATE.DISABLED)

    async def _save(self, lease: broker.Lease, turns: int) -> None:
        try:
            await lease.photo(turns)
            self._saved_at = time.ticks_ms()
            self._page.shell.banners.clear(self._page)
        except HardwareError as error:
            self._page.complain("The photo was not saved. " + error.message)
        finally:
            self._turns = None

    def _show_status(self) -> None:
        now = time.ticks_ms()
        if self._saved_at is not None and time.ticks_diff(now, self._saved_at) > NEWS_MS:
            self._saved_at = None
        if self._turns is not None:
            text = "Saving"
        elif self._parts.card.state != "ready":
            text = "Photos need a formatted SD card"
        elif self._saved_at is not None:
            text = "Saved to the gallery"
        else:
            text = "Landscape" if self._parts.imu.quarter_turns() % 2 else "Portrait"
        widgets.set_text(self._status, text)


def build(page: "Page", parts: AppParts) -> None:
    Viewfinder(page, parts)
