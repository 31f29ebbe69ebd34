"""A multipart form whose one file is sent as it is read."""

from typing import Awaitable, Callable

from system.errors import Failure
from system.net.multipart import Multipart
from system.net.request import Stream

MAX_BYTES = 25 * 1024 * 1024  # OpenAI's own limit.

_TYPES = {
    "flac": "audio/flac",
    "m4a": "audio/mp4",
    "mp3": "audio/mpeg",
    "mp4": "audio/mp4",
    "ogg": "audio/ogg",
    "wav": "audio/wav",
    "webm": "audio/webm",
}


class SoundUpload(Stream):
    """The body of a request for a transcript."""

    def __init__(
        self,
        fields: dict[str, str],
        read: Callable[[], Awaitable[bytes]],
        format: str,
        size: int | None,
    ) -> None:
        if format not in _TYPES:
            raise Failure("bad_format", "Sound must be one of " + ", ".join(sorted(_TYPES)) + ".")
        _check(size or 0)
        form = Multipart(fields, "file", "speech." + format, _TYPES[format])
        self.headers = form.headers
        self._opening, self._closing = form.head, form.tail
        self._read_file = read
        self._file_bytes = 0
        self.size = None if size is None else form.size_with(size)

    async def read(self) -> bytes:
        piece, self._opening = self._opening, b""
        if not piece and self._closing:
            piece = await self._read_file()
            self._file_bytes += len(piece)
            _check(self._file_bytes)
            if not piece:
                piece, self._closing = self._closing, b""
        return piece


def _check(size: int) -> None:
    if size > MAX_BYTES:
        raise Failure("too_large", f"A recording holds at most {MAX_BYTES >> 20} MB.")
