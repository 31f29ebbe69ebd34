"""Writing a request."""

from typing import TYPE_CHECKING, Iterable, Iterator, Protocol

from system.net.errors import NetError

if TYPE_CHECKING:
    from system.net.connection import Connection
    from system.net.deadline import Deadline
    from system.net.url import Url

    class Pieces(Protocol):
        """A body that is never joined in memory. It is iterated again if it must be resent."""

        @property
        def size(self) -> int: ...
        def __iter__(self) -> Iterator[bytes | memoryview]: ...


METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")  # For a model or an app.
WRITE_BYTES = 4096  # The most that one TLS record holds on the device.
MAX_HEAD_BYTES = 16 * 1024

_CHUNKED = -1
_TOKEN = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!#$%&'*+-.^_`|~"
_FRAMING = ("host", "content-length", "transfer-encoding")
_DEFAULTS = (("User-Agent", "tabclaw"), ("Accept-Encoding", "identity"))


class Stream:
    """A body that is made while it is sent, so only once. Without a `size`, it goes in chunks."""

    size: int | None = None

    async def read(self) -> bytes:
        """The next piece; empty at the end."""
        raise NotImplementedError


class HttpRequest:
    def __init__(
        self,
        method: str,
        url: "Url",
        headers: dict[str, str],
        body: "bytes | Pieces | Stream | None",
    ) -> None:
        self.method = method
        self.url = url
        self._pieces: Iterable[bytes | memoryview]
        self.stream = body if isinstance(body, Stream) else None
        if isinstance(body, Stream):
            self._size = _CHUNKED if body.size is None else body.size
        elif body is None or isinstance(body, (bytes, bytearray)):
            self._pieces, self._size = (body or b"",), len(body or b"")
        else:
            self._pieces, self._size = body, body.size
        has_length = body is not None or method in ("POST", "PUT", "PATCH")
        self.head = _head(method, url, headers, self._size if has_length else None)

    async def write(
        self, connection: "Connection", buffer: memoryview, deadline: "Deadline", with_head: bool
    ) -> None:
        """Gathers the pieces in `buffer`, so that each write fills a packet or a TLS record."""
        if self.stream:  # Its connection is new, so the head has gone.
            await self._write_stream(self.stream, connection, deadline)
            return
        room = len(buffer)
        used = total = 0
        if with_head and len(self.head) < room:
            used = len(self.head)
            buffer[:used] = self.head
        elif with_head:
            await connection.write(self.head, deadline)
        for piece in self._pieces:
            size = len(piece)
            total += size
            if total > self._size:
                break
            if used + size < room:
                buffer[used : used + size] = piece
                used += size
                continue
            rest = memoryview(piece)
            while used + len(rest) >= room:
                buffer[used:] = rest[: room - used]
                await connection.write(buffer, deadline)
                rest = rest[room - used :]
                used = 0
            used = len(rest)
            buffer[:used] = rest
        if total != self._size:
            raise _changed_size()
        if used:
            await connection.write(buffer[:used], deadline)

    async def _write_stream(
        self, stream: Stream, connection: "Connection", deadline: "Deadline"
    ) -> None:
        """The deadline starts again with each piece, since only the source knows its length."""
        is_chunked = self._size == _CHUNKED
        total = 0
        while True:
            piece = await stream.read()
            deadline.restart(deadline.duration_ms)
            total += len(piece)
            if is_chunked:
                await connection.write(f"{len(piece):x}\r\n".encode() + piece + b"\r\n", deadline)
            elif total > self._size or (not piece and total < self._size):
                raise _changed_size()
            elif piece:
                await connection.write(piece, deadline)
            if not piece:
                return


def _changed_size() -> NetError:
    return NetError("request", "The request's body changed size while it was being sent.")


def _head(method: str, url: "Url", headers: dict[str, str], size: int | None) -> bytes:
    if not _is_token(method):
        raise NetError("request", "The request's method is not a single word.")
    lines = [f"{method} {url.path} HTTP/1.1", "Host: " + url.authority]
    names = []
    for name, value in headers.items():
        if not _is_token(name):
            raise NetError("request", "A header's name holds a character that HTTP forbids.")
        names.append(name.lower())
        if names[-1] in _FRAMING:
            raise NetError("request", f"The {name} header cannot be set.")
        if value and min(value.encode()) < 0x20:
            raise NetError("request", f"The {name} header holds a line break or control character.")
        lines.append(name + ": " + value)
    for name, value in _DEFAULTS:
        if name.lower() not in names:
            lines.append(name + ": " + value)
    if size == _CHUNKED:
        lines.append("Transfer-Encoding: chunked")
    elif size is not None:
        lines.append(f"Content-Length: {size}")
    lines.append("\r\n")
    head = "\r\n".join(lines).encode()
    if len(head) > MAX_HEAD_BYTES:
        raise NetError("request", f"The request's headers are over {MAX_HEAD_BYTES // 1024} KB.")
    return head


def _is_token(text: str) -> bool:
    return bool(text) and not text.encode().strip(_TOKEN)
