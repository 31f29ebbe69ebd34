"""A picture of the running app, for a model that can see. Nothing else on the screen is in it."""

import binascii
from typing import TYPE_CHECKING, Iterator

import lvgl as lv

from system.errors import Failure

if TYPE_CHECKING:
    from apps.runtime.view.surface import Surface
    from drivers.camera.broker import Camera

_PIECE_BYTES = 3 * 2048  # Whole groups of base64.


class Screenshot:
    """A JPEG, as base64. The turn can go on without it."""

    media_type = "image/jpeg"
    is_optional = True

    def __init__(self, jpeg: bytes) -> None:
        self.size = (len(jpeg) + 2) // 3 * 4
        self._jpeg = jpeg

    def __iter__(self) -> Iterator[bytes]:
        for start in range(0, len(self._jpeg), _PIECE_BYTES):
            yield binascii.b2a_base64(self._jpeg[start : start + _PIECE_BYTES], newline=False)


async def take(surface: Surface, camera: Camera) -> Screenshot:
    """LVGL draws the app once more, aside, so a hidden one stays hidden."""
    width, height = surface.WIDTH + 2 * surface.PADDING, surface.HEIGHT + 2 * surface.PADDING
    pixels, kind, aside = bytearray(2 * width * height), lv.COLOR_FORMAT.RGB565, lv.obj(None)
    try:
        canvas = lv.canvas(aside)
        canvas.set_buffer(pixels, width, height, kind)
        if not lv.snapshot_take_to_draw_buf(surface.root, kind, canvas.get_draw_buf()):
            raise Failure("out_of_memory", "the app could not be drawn. Use tree and check.")
    finally:
        aside.delete()
    return Screenshot(await camera.encode(pixels, width, height))
