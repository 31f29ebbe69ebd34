"""The feed: a signed manifest that says which firmware is the latest, and where it is."""

from typing import TYPE_CHECKING, Awaitable, Callable, TypeVar

from system import signed, text
from system.errors import Failure
from system.net import Url, parse_url, redirects

if TYPE_CHECKING:
    from system.net import HttpClient
    from system.net.response import Response
    from system.shapes import JsonIn

    Read = TypeVar("Read")

MAX_MANIFEST_BYTES = 16 * 1024
MAX_NOTES_BYTES = 2000
_WHAT = "The update feed"


class Release:
    def __init__(self, manifest: JsonIn, signer: str, feed: Url, board: str) -> None:
        signed.require(manifest, _WHAT, version=str, notes=str, images=dict)
        image = manifest["images"].get(board)
        if image is None:
            raise Failure("wrong_board", f"{_WHAT} has no firmware for this board ({board}).")
        signed.require(image, _WHAT, url=str, size=int, sha256=str)
        self.version: str = manifest["version"]
        self.notes = text.clip(manifest["notes"], MAX_NOTES_BYTES)
        self.signer = signer
        self.url = feed.join(image["url"])
        self.size: int = image["size"]
        self.sha256: str = image["sha256"]


def numbers(version: str) -> list[int]:
    """For comparing: 0.10.0 is newer than 0.9.0."""
    parts = version.split(".")
    if len(parts) != 3 or len(version) > 20 or not all(part.isdigit() for part in parts):
        raise Failure("malformed", f"{_WHAT} has a version that is not of the form 1.2.3.")
    return [int(part) for part in parts]


async def latest(http: HttpClient, address: str, board: str) -> Release:
    url = parse_url(address)
    data = await fetch(http, url, lambda response: response.read_all(MAX_MANIFEST_BYTES))
    manifest, signer = signed.verified(data, "firmware", _WHAT)
    return Release(manifest, signer, url, board)


async def fetch(http: HttpClient, url: Url, read: Callable[[Response], Awaitable[Read]]) -> Read:
    """What `read` makes of the answer. Any server will do, as only the signature is trusted."""

    async def take(response: Response, url: Url) -> Read:
        if response.status != 200:
            raise Failure("http", f"{url.authority} answered HTTP {response.status}.")
        return await read(response)

    # Or one server's TLS buffers would stay on the heap beside the next one's.
    return await redirects.fetch(http, url, take, on_redirect=lambda *_: http.close())
