"""Photos on the card: naming them, showing them, and sending them."""

import asyncio
import errno
from typing import TYPE_CHECKING, Callable, ContextManager, Iterator

import _camera

from system import background, files
from system.card import MEDIA
from system.errors import HardwareError

if TYPE_CHECKING:
    from system.card import Card
    from system.clock import Clock

    # From a picture's own size, the pixels that it is to cover, and their width and height.
    Room = Callable[[int, int], tuple[bytearray, int, int]]

MAX_BYTES = 2 * 1024 * 1024
_SIGNATURE = b"\xff\xd8\xff"
_OTHER_FORMATS = ((b"\x89PNG", 0, "png"), (b"GIF8", 0, "gif"), (b"WEBP", 8, "webp"))
_PIECE_BYTES = 3 * 2048  # Whole sectors, and whole groups of base64.
_READ_BYTES = 32 * 1024
_EXIF_BYTES = 1024  # The orientation is among the first of its tags.
_E2BIG = 7


def free_path(clock: Clock) -> str:
    """Named for the local time, so that names sort by age."""
    moment = clock.iso()[:19].replace("-", "").replace(":", "").replace("T", "_")
    path, count = f"{MEDIA}/IMG_{moment}.jpg", 1
    while files.exists(path):
        count += 1
        path = f"{MEDIA}/IMG_{moment}_{count}.jpg"
    return path


def checked_size(card: ContextManager[None], path: str, signature: bytes = _SIGNATURE) -> int:
    with card, open(path, "rb") as file:
        if file.read(len(signature)) != signature:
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


def too_many_pixels() -> HardwareError:
    limit = "Save it with at most 2048 by 1536. The Web UI and tabclaw put can shrink it."
    return HardwareError("too_large", "That picture has too many pixels to show. " + limit)


def fitted(width: int, height: int, max_width: int, max_height: int) -> tuple[int, int]:
    """The largest size of that shape within the other."""
    across, down = -(-max_height * width // height), -(-max_width * height // width)
    return min(max_width, across), min(max_height, down)


async def load(card: ContextManager[None], path: str, room_for: Room) -> tuple[int, int]:
    """Decodes a JPEG to RGB565, upright, and gives the size that it took. One at a time."""
    try:
        _camera.begin_file(checked_size(card, path))
        piece = memoryview(bytearray(_READ_BYTES))
        with card, open(path, "rb") as file:
            turns, is_mirrored = _orientation(file.read(_EXIF_BYTES))
            file.seek(0)
            while count := file.readinto(piece):
                _camera.add_to_file(piece[:count])
                await asyncio.sleep_ms(0)
        width, height = _camera.measure_file()
        pixels, width, height = room_for(height, width) if turns % 2 else room_for(width, height)
        await background.run(_camera.decode_into, pixels, width, height, turns, is_mirrored)
        return width, height
    except OSError as error:
        if error.errno in (_E2BIG, errno.ENOMEM):
            raise too_many_pixels()
        raise HardwareError("not_jpeg", "That JPEG is damaged, progressive or grey.")
    finally:
        _camera.drop_file()


def _orientation(start: bytes) -> tuple[int, bool]:
    """A phone saves a photo as its sensor saw it, and notes how to turn and mirror it."""
    exif = start.partition(b"Exif\0\0")[2]
    is_little = exif.startswith(b"II")
    tag = b"\x12\1\3\0\1\0\0\0" if is_little else b"\1\x12\0\3\0\0\0\1\0"
    value = exif.partition(tag)[2][:1]
    code = value[0] if value and 1 <= value[0] <= 8 else 1
    return (0, 0, 2, 2, 1, 1, 3, 3)[code - 1], code in (2, 4, 5, 7)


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
