"""Photos on the card: naming them, showing them, and sending them."""

import asyncio
import errno
from typing import TYPE_CHECKING, Iterator

import _camera

from system import background, files
from system.card import MEDIA
from system.errors import HardwareError

if TYPE_CHECKING:
    from system.card import Card
    from system.clock import Clock

MAX_BYTES = 2 * 1024 * 1024
_SIGNATURE = b"\xff\xd8\xff"
_OTHER_FORMATS = ((b"\x89PNG", 0, "png"), (b"GIF8", 0, "gif"), (b"WEBP", 8, "webp"))
_PIECE_BYTES = 3 * 2048  # Whole sectors, and whole groups of base64.
_READ_BYTES = 32 * 1024
_E2BIG = 7


def free_path(clock: Clock) -> str:
    """Named for the local time, so that names sort by age."""
    moment = clock.iso()[:19].replace("-", "").replace(":", "").replace("T", "_")
    path, count = f"{MEDIA}/IMG_{moment}.jpg", 1
    while files.exists(path):
        count += 1
        path = f"{MEDIA}/IMG_{moment}_{count}.jpg"
    return path


def checked_size(card: Card, path: str) -> int:
    with card, open(path, "rb") as file:
        if file.read(len(_SIGNATURE)) != _SIGNATURE:
            raise HardwareError("not_jpeg", "That file is not a JPEG picture.")
        size = file.seek(0, 2)
    if size > MAX_BYTES:
        raise HardwareError("too_large", f"That picture is over {MAX_BYTES >> 20} MB.")
    return size


def format_of(card: Card, path: str) -> str:
    """One of those that models take."""
    with card, open(path, "rb") as file:
        start = file.read(12)
    for mark, at, name in ((_SIGNATURE, 0, "jpeg"),) + _OTHER_FORMATS:
        if start[at:].startswith(mark):
            return name
    raise HardwareError("not_jpeg", "That file is not a JPEG, PNG, GIF or WebP picture.")


async def load(
    card: Card, path: str, pixels: bytearray, max_width: int, max_height: int
) -> tuple[int, int]:
    """Decodes a JPEG to RGB565, shrunk to fit, and gives its width and height. One at a time."""
    try:
        _camera.begin_file(checked_size(card, path))
        piece = memoryview(bytearray(_READ_BYTES))
        with card, open(path, "rb") as file:
            while count := file.readinto(piece):
                _camera.add_to_file(piece[:count])
                await asyncio.sleep_ms(0)
        return await background.run(_camera.decode_into, pixels, max_width, max_height)
    except OSError as error:
        if error.errno in (_E2BIG, errno.ENOMEM):
            raise HardwareError("too_large", "That picture has too many pixels to show.")
        raise HardwareError("not_jpeg", "That JPEG is damaged, progressive or grey.")
    finally:
        _camera.drop_file()


def pieces(card: Card, path: str) -> Iterator[memoryview]:
    """The file's bytes. Each piece is overwritten by the next."""
    data = bytearray(_PIECE_BYTES)
    # No `with` may span a yield: MicroPython never closes a generator that is given up.
    with card:
        file = open(path, "rb")  # noqa: SIM115
    try:
        while count := file.readinto(data):
            yield memoryview(data)[:count]
        file.close()
    except OSError as error:
        raise card.explain(error)


class Base64Photo:
    """A picture as base64, read from the card each time it is sent, through two small buffers."""

    def __init__(self, card: Card, path: str, format: str = "jpeg") -> None:
        size = checked_size(card, path) if format == "jpeg" else files.size(path) or 0
        self.size = (size + 2) // 3 * 4
        self.media_type = "image/" + format
        self._card = card
        self.path = path

    def __iter__(self) -> Iterator[memoryview]:
        """Each piece is overwritten by the next."""
        text = bytearray(_PIECE_BYTES // 3 * 4 + 1)
        for piece in pieces(self._card, self.path):
            yield memoryview(text)[: _camera.base64_into(text, piece)]
