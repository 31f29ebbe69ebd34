"""A file on its way to a chat, and the bodies that carry one. None is ever held whole."""

import binascii
from typing import TYPE_CHECKING, Callable, Iterable, Iterator

from drivers.camera import photos
from system.card_paths import extension
from system.net.multipart import Multipart

if TYPE_CHECKING:
    from system.card import Card

    Read = Callable[[], Iterable[bytes | memoryview]]

_TYPES = {
    "jpg": "image/jpeg",
    "jpeg": "image/jpeg",
    "png": "image/png",
    "csv": "text/csv",
    "txt": "text/plain",
    "md": "text/markdown",
    "json": "application/json",
    "pdf": "application/pdf",
    "wav": "audio/wav",
}


class Body:
    """`size` bytes, which `read` gives afresh at each try. A piece lasts until the next."""

    def __init__(self, size: int, read: Read) -> None:
        self.size = size
        self._read = read

    def __iter__(self) -> Iterator[bytes | memoryview]:
        return iter(self._read())

    def between(self, head: bytes, tail: bytes) -> "Body":
        def read() -> Iterator[bytes | memoryview]:
            yield head
            yield from self
            yield tail

        return Body(len(head) + self.size + len(tail), read)

    def blocks(self, multiple: int) -> Iterator[bytes]:
        """Pieces that are whole multiples in size, and last whatever is left, if only b""."""
        held = b""
        for piece in self:
            held += piece
            if whole := len(held) // multiple * multiple:
                yield held[:whole]
                held = held[whole:]
        yield held

    def in_base64(self) -> "Body":
        def read() -> Iterator[bytes]:
            return (binascii.b2a_base64(block, newline=False) for block in self.blocks(3))

        return Body((self.size + 2) // 3 * 4, read)


class File(Body):
    """A body with a name."""

    def __init__(self, name: str, size: int, read: Read) -> None:
        def read_no_more() -> Iterator[bytes | memoryview]:
            left = size  # A log may grow meanwhile.
            for piece in read():
                yield piece[:left]
                left -= min(left, len(piece))

        super().__init__(size, read_no_more)
        self.name = name
        self.media_type = _TYPES.get(extension(name), "application/octet-stream")
        self.is_picture = self.media_type.startswith("image/")

    @classmethod
    def on_card(cls, card: Card, path: str) -> "File":
        with card, open(path, "rb") as file:
            size = file.seek(0, 2)
        return cls(path.rpartition("/")[2], size, lambda: photos.pieces(card, path))

    def in_form(self, field: str, fields: dict[str, str]) -> tuple[Body, dict[str, str]]:
        """As `field` of a multipart form: the body, and its headers. No name on FAT has a quote."""
        form = Multipart(fields, field, self.name, self.media_type)
        return self.between(form.head, form.tail), form.headers
