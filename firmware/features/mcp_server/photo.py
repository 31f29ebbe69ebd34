"""A reply that carries a photo, which goes from the card to the socket a piece at a time."""

from typing import Any, Iterator

from system import jsontext
from system.errors import HardwareError

_EMPTY = '"data":"","mimeType":"image/jpeg"'  # Inside a string, these quotes would be escaped.


def with_photo(reply: dict[str, Any], photo: Any) -> tuple[Iterator[Any], dict[str, Any]]:
    """Microdot's body and headers. `photo` gives `size` bytes of base64."""
    reply["result"]["content"].append({"type": "image", "mimeType": "image/jpeg", "data": ""})
    whole = jsontext.dumps(reply).encode()
    gap = whole.index(_EMPTY.encode()) + len('"data":"')

    def pieces() -> Iterator[Any]:
        yield whole[:gap]
        try:
            yield from photo
        except HardwareError:
            return  # The card was pulled. The client sees that the body is short.
        yield whole[gap:]

    return pieces(), {"Content-Type": "application/json", "Content-Length": len(whole) + photo.size}
