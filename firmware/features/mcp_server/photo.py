"""A reply that carries a photo, which goes from the card to the socket a piece at a time."""

from typing import TYPE_CHECKING, Iterator

from system import jsontext
from system.errors import HardwareError

if TYPE_CHECKING:
    from system.net.request import Pieces
    from system.shapes import JsonIn

_EMPTY = '"data":"","mimeType":"image/jpeg"'  # Inside a string, these quotes would be escaped.


def with_photo(reply: JsonIn, photo: Pieces) -> object:
    """Microdot's body and headers. `photo` gives `size` bytes of base64."""
    reply["result"]["content"].append({"type": "image", "mimeType": "image/jpeg", "data": ""})
    whole = jsontext.dumps(reply).encode()
    gap = whole.index(_EMPTY.encode()) + len('"data":"')

    def pieces() -> Iterator[bytes | memoryview]:
        yield whole[:gap]
        try:
            yield from photo
        except HardwareError:
            return  # The card was pulled. The client sees that the body is short.
        yield whole[gap:]

    return pieces(), {"Content-Type": "application/json", "Content-Length": len(whole) + photo.size}
