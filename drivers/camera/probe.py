"""Finds out whether the camera works, and keeps no picture."""

import asyncio
from typing import TYPE_CHECKING

from drivers.camera.broker import HEIGHT, WIDTH, no_frame

if TYPE_CHECKING:
    from drivers.camera.broker import Camera

_FRAMES = 15  # The exposure has settled by the last.
_POLL_MS = 10
_MAX_EMPTY_POLLS = 200
_SAMPLE_WIDTH, _SAMPLE_HEIGHT = 9, 16


async def examine(camera: Camera, owner: str, capture: bool) -> dict[str, object]:
    found = {"detected": True, "sensor": "SC202CS", "width": WIDTH, "height": HEIGHT}
    pixels = bytearray(2 * _SAMPLE_WIDTH * _SAMPLE_HEIGHT)
    frames = empty_polls = 0
    async with camera.lease(owner) as lease:
        if not capture:
            return found
        while frames < _FRAMES:
            if lease.preview_into(pixels, _SAMPLE_WIDTH, _SAMPLE_HEIGHT):
                frames += 1
            elif (empty_polls := empty_polls + 1) > _MAX_EMPTY_POLLS:
                raise no_frame()
            await asyncio.sleep_ms(_POLL_MS)
    greens = [(pixels[at] | pixels[at + 1] << 8) >> 5 & 63 for at in range(0, len(pixels), 2)]
    return found | {"format": "RGB565", "brightness": 100 * sum(greens) // (63 * len(greens))}
