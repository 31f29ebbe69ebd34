"""claw.camera. An app learns where a photo is, and never gets its pixels."""

from typing import TYPE_CHECKING

from apps.runtime import checks
from apps.runtime.permissions import Denied
from apps.runtime.view.pictures import Image
from system.errors import HardwareError

if TYPE_CHECKING:
    from apps.runtime.run import Run
    from drivers.camera.broker import Camera
    from system.shapes import JsonOut

MAX_PHOTOS_IN_A_RUN = 200


class ClawCamera:
    """One run's photos."""

    CALLS = ("request_permission", "capture", "show")

    def __init__(self, run: Run, camera: Camera) -> None:
        self._run = run
        self._camera = camera
        self._is_allowed = False  # Never stored: the next run asks again.
        self._taken: list[str] = []

    async def request_permission(self) -> bool:
        if self._run.is_shown and not self._is_allowed:
            try:
                await self._run.require("tool:camera_capture", once="take photos until it closes")
                self._is_allowed = True
            except Denied:
                pass
        return self._is_allowed

    async def capture(self) -> JsonOut:
        if not self._run.is_shown:
            raise Denied("only the app on the screen may take a photo")
        if not self._is_allowed:
            raise Denied("claw.camera.request_permission() must give True first")
        if len(self._taken) == MAX_PHOTOS_IN_A_RUN:
            raise ValueError(f"one run takes at most {MAX_PHOTOS_IN_A_RUN} photos")
        try:
            photo = await self._camera.capture("the app " + self._run.name)
        except HardwareError as error:
            self._is_allowed = error.code != "cancelled"  # The user turned the camera off.
            raise
        self._taken.append(photo["path"])
        return photo

    async def show(self, image: object, path: object, w: object = 360, h: object = 640) -> None:
        if path not in self._taken or not (surface := self._run.surface):
            raise ValueError("path must be that of a photo which this run took")
        widget = surface.find(image)
        if not isinstance(widget, Image):
            raise ValueError("a photo goes on a ui.image")
        w, h = checks.integer(w, "w", 1, surface.WIDTH), checks.integer(h, "h", 1, surface.HEIGHT)
        pixels = bytearray(2 * w * h)
        w, h = await self._camera.load(str(path), pixels, w, h)
        widget.show_pixels(pixels, w, h, has_alpha=False, is_private=True)
