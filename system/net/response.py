"""Reading a response: its head, then a body framed by chunks, a length, or the close."""

from system.net.connection import READ_BYTES, Connection
from system.net.deadline import Deadline
from system.net.errors import NetError
from system.text import is_number

MAX_HEAD_BYTES = 32 * 1024  # Interim responses and trailers count too.
MAX_HEADERS = 128
MAX_CHUNK_LINE_BYTES = 1024

_NO_BODY = (101, 204, 304)
_UNTIL_CLOSE = -1


class Response:
    """A response. `headers` has lower-case names, and a repeated one's values joined by commas."""

    def __init__(self, connection: Connection, deadline: Deadline) -> None:
        self.status = 0
        self.headers: dict[str, str] = {}
        self.deadline = deadline  # Restart it to give a stream that makes progress more time.
        self.has_begun = False
        self._connection = connection
        self._input = b""  # Received and not yet decoded.
        self._output = b""  # Decoded and not yet read.
        self._head_bytes = 0
        self._left = 0  # Of the body, or of the current chunk.
        self._is_chunked = False
        self._chunk_end = b""  # What must come before the next chunk's size.
        self._in_trailers = False
        self._is_complete = False
        self._stays_open = False

    @property
    def is_reusable(self) -> bool:
        return self._is_complete and self._stays_open and not self._input

    @property
    def is_redirect(self) -> bool:
        return self.status in (301, 302, 303, 307, 308) and "location" in self.headers

    @property
    def unread(self) -> bytes:
        """After status 101: what has already come of the next protocol."""
        return self._input

    async def read(self, max_bytes: int = READ_BYTES) -> bytes:
        """The next piece of the body as soon as there is one; empty at the end."""
        while not self._output and not self._is_complete:
            self._output = self._decode_chunks() if self._is_chunked else self._decode_plain()
            if not self._output and not self._is_complete:
                await self._receive()
        piece = self._output
        if len(piece) <= max_bytes:
            self._output = b""
            return piece
        self._output = piece[max_bytes:]
        return piece[:max_bytes]

    async def read_all(self, max_bytes: int) -> bytes:
        """The rest of the body, which is refused if it is longer than `max_bytes`."""
        pieces = []
        size = 0
        while piece := await self.read():
            size += len(piece)
            if size > max_bytes:
                raise self._too_large("an answer", max_bytes)
            pieces.append(piece)
        return b"".join(pieces)

    async def read_head(self, method: str) -> None:
        while self.status < 200 and self.status != 101:
            lines = await self._head_lines()
            version, _, rest = lines[0].partition(b" ")
            if not rest[:3].isdigit() or rest[3:4].strip() or int(rest[:3]) < 100:
                raise self._malformed("status line")
            self.status = int(rest[:3])
        self._parse_headers(lines[1:])
        closes = "close" in self.headers.get("connection", "").lower()
        self._stays_open = version == b"HTTP/1.1" and not closes and self.status != 101
        if method == "HEAD" or self.status in _NO_BODY:
            self._is_complete = True
        else:
            self._choose_framing()

    async def _head_lines(self) -> list[bytes]:
        lines: list[bytes] = []
        start = searched = 0
        while True:
            data = self._input
            if not lines and not b"HTTP/1.".startswith(data[:7]):
                raise NetError("protocol", f"{self._connection.peer} did not answer in HTTP.")
            end = data.find(b"\n", searched)
            if end < 0:
                self._input = data[start:]
                start, searched = 0, len(self._input)
                self._check_head_size(searched)
                await self._receive()
                continue
            line = data[start:end].rstrip(b"\r")
            self._head_bytes += end + 1 - start
            self._check_head_size(0)
            start = searched = end + 1
            if not line:
                self._input = data[start:]
                return lines
            if len(lines) > MAX_HEADERS:
                peer = self._connection.peer
                raise NetError("too_large", f"{peer} sent more than {MAX_HEADERS} headers.")
            lines.append(line)

    def _parse_headers(self, lines: list[bytes]) -> None:
        headers = self.headers
        name = ""
        for line in lines:
            try:
                text = line.decode()
            except UnicodeError:  # HTTP's own encoding for headers is Latin-1.
                text = "".join(map(chr, line))
            if name and line[0] in (0x20, 0x09):  # The obsolete way to continue a line.
                headers[name] += " " + text.strip()
                continue
            name, colon, value = text.partition(":")
            if not colon:
                raise self._malformed("header")
            name, value = name.strip().lower(), value.strip()
            headers[name] = headers[name] + ", " + value if name in headers else value

    def _choose_framing(self) -> None:
        encoding = self.headers.get("transfer-encoding")
        length = self.headers.get("content-length")
        if encoding is not None:
            if encoding.lower() != "chunked":
                raise self._malformed("Transfer-Encoding")
            self._is_chunked = True
            self._stays_open = self._stays_open and length is None
        elif length is not None:
            values = {value.strip() for value in length.split(",")}
            length = values.pop()
            if values or not is_number(length):
                raise self._malformed("Content-Length")
            self._left = int(length)
            self._is_complete = not self._left
        else:
            self._left = _UNTIL_CLOSE
            self._stays_open = False

    async def _receive(self) -> None:
        data = await self._connection.read(self.deadline)
        if data:
            self.has_begun = True
            self._input = self._input + data if self._input else data
        elif self._left == _UNTIL_CLOSE:
            self._is_complete = True
        else:
            when = "in the middle of its answer" if self.has_begun else "without answering"
            raise NetError("dropped", f"{self._connection.peer} closed the connection {when}.")

    def _decode_plain(self) -> bytes:
        data, self._input = self._input, b""
        if self._left != _UNTIL_CLOSE:
            if len(data) > self._left:
                data, self._input = data[: self._left], data[self._left :]
            self._left -= len(data)
            self._is_complete = not self._left
        return data

    def _decode_chunks(self) -> bytes:
        """All that has arrived, in one pass: a stream of tokens has dozens of chunks to a read."""
        data, left = self._input, self._left
        size = len(data)
        pieces = []
        at = 0
        while at < size and not self._is_complete:
            if left:
                end = min(at + left, size)
                pieces.append(data[at:end])
                left -= end - at
                at = end
                continue
            end = data.find(b"\n", at + len(self._chunk_end))
            if end < 0:
                if size - at > MAX_CHUNK_LINE_BYTES:
                    raise self._malformed("chunk")
                break
            line = data[at:end]
            at = end + 1
            if self._in_trailers:
                self._head_bytes += len(line)
                self._check_head_size(0)
                self._is_complete = not line.strip()
                continue
            try:
                left = int(line.partition(b";")[0] if b";" in line else line, 16)
            except ValueError:
                left = -1
            if left < 0 or not line.startswith(self._chunk_end):
                raise self._malformed("chunk")
            self._in_trailers = not left
            self._chunk_end = b"\r\n" if left else b""
        self._input, self._left = data[at:], left
        return b"".join(pieces)

    def _check_head_size(self, pending_bytes: int) -> None:
        if self._head_bytes + pending_bytes > MAX_HEAD_BYTES:
            raise self._too_large("headers", MAX_HEAD_BYTES)

    def _too_large(self, what: str, max_bytes: int) -> NetError:
        return NetError("too_large", f"{self._connection.peer} sent {what} over {max_bytes} bytes.")

    def _malformed(self, what: str) -> NetError:
        return NetError("protocol", f"{self._connection.peer} sent a malformed {what}.")
