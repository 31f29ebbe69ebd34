"""Fetches an attachment in pieces, and decrypts it on the way where the service encrypts."""

from typing import TYPE_CHECKING, Callable

from channels.channel import ChannelError
from channels.services.incoming import Download
from system.net import parse_url

if TYPE_CHECKING:
    from channels.services.incoming import Attachment
    from channels.services.wire import Wire

TIMEOUT_MS = 300_000
_MAX_REDIRECTS = 3
_MAX_PADDING = 32


async def download(
    wire: Wire, file: Attachment, max_bytes: int, write: Callable[[bytes], object]
) -> None:
    too_large = ChannelError(f"That is over {max_bytes >> 20} MB. Send a smaller one.")
    if file.size > max_bytes:
        raise too_large
    place = file.where if isinstance(file.where, Download) else await file.where()
    address, headers = place.url, place.headers
    for _ in range(_MAX_REDIRECTS + 1):
        url = parse_url(wire.as_secure(address))
        exchange = wire.link.http.request("GET", url, headers, None, TIMEOUT_MS)
        async with exchange as response:
            if response.is_redirect:  # The token is for the first server alone.
                address, headers = str(url.join(response.headers["location"])), None
                continue
            if response.status != 200:
                break
            held = b""
            while piece := await response.read():
                max_bytes -= len(piece)
                if max_bytes < 0:
                    raise too_large
                if place.cipher:  # The last blocks wait, as they hold the padding.
                    held += piece
                    ready = max(0, len(held) - _MAX_PADDING) // 16 * 16
                    piece, held = place.cipher.decrypt(held[:ready]), held[ready:]
                if piece:
                    write(piece)
            if place.cipher:
                write(_unpadded(b"" if len(held) % 16 else place.cipher.decrypt(held)))
            return
    raise wire.refusal(f"HTTP {response.status} in place of the file")


def _unpadded(end: bytes) -> bytes:
    count = end[-1] if end else 0
    if not 0 < count <= _MAX_PADDING or not end.endswith(end[-1:] * count):
        raise ChannelError("That file could not be decrypted. Send it again.")
    return end[:-count]
