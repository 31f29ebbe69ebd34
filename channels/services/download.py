"""Fetches an attachment in pieces, and decrypts it on the way where the service encrypts."""

from typing import TYPE_CHECKING, Callable

from channels.channel import ChannelError
from channels.services.incoming import Download
from system.net import parse_url, redirects

if TYPE_CHECKING:
    from channels.services.incoming import Attachment
    from channels.services.wire import Wire
    from system.net import Url
    from system.net.response import Response

TIMEOUT_MS = 300_000
_MAX_PADDING = 32


async def download(
    wire: Wire, file: Attachment, max_bytes: int, write: Callable[[bytes], object]
) -> None:
    too_large = ChannelError(f"That is over {max_bytes >> 20} MB. Send a smaller one.")
    if file.size > max_bytes:
        raise too_large
    place = file.where if isinstance(file.where, Download) else await file.where()
    first = parse_url(wire.as_secure(place.url))

    async def read(response: Response, url: Url) -> None:
        if response.status != 200:
            raise wire.refusal(f"HTTP {response.status} in place of the file")
        held, room = b"", max_bytes
        while piece := await response.read():
            room -= len(piece)
            if room < 0:
                raise too_large
            if place.cipher:  # The last blocks wait, as they hold the padding.
                held += piece
                ready = max(0, len(held) - _MAX_PADDING) // 16 * 16
                piece, held = place.cipher.decrypt(held[:ready]), held[ready:]
            if piece:
                write(piece)
        if place.cipher:
            write(_unpadded(b"" if len(held) % 16 else place.cipher.decrypt(held)))

    await redirects.fetch(
        wire.link.http,
        first,
        read,
        on_redirect=lambda _, target: wire.as_secure(str(target)),
        headers=lambda url: place.headers if url is first else None,  # They hold the bot's token.
        timeout_ms=TIMEOUT_MS,
    )


def _unpadded(end: bytes) -> bytes:
    count = end[-1] if end else 0
    if not 0 < count <= _MAX_PADDING or not end.endswith(end[-1:] * count):
        raise ChannelError("That file could not be decrypted. Send it again.")
    return end[:-count]
