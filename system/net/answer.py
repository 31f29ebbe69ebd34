"""A response as a model or an app may see it: inflated, in UTF-8, and without any secret."""

from typing import TYPE_CHECKING, Awaitable, Callable

from system import charsets, text
from system.net.connection import READ_BYTES
from system.net.errors import NetError
from system.net.scrubber import Scrubber, forms_of
from system.pacing import Pacer
from system.secrets import placeholder

if TYPE_CHECKING:
    from system.net.response import Response

MAX_BYTES = 2 * 1024 * 1024  # Of the body, once it is inflated.
_MAX_CODINGS = 2
_GZIP_TYPES = ("application/gzip", "application/x-gzip")


class Answer:
    """`known` has the secrets that it may echo, by name. Its body ends at MAX_BYTES, `is_cut`."""

    def __init__(self, response: Response, known: dict[str, str]) -> None:
        self.status = response.status
        self.is_cut = False
        self._forms = {
            form: placeholder(name).encode()
            for name, value in known.items()
            for form in forms_of(value)
        }
        # Before decoding too: a set that does not fit an echo would only disguise it.
        self._before = self.scrubber()
        self._forms = self._forms | {  # As UTF-16 reads if nothing declares it.
            "\0".join(list(value)).encode(): placeholder(name).encode()
            for name, value in known.items()
        }
        self._after = self.scrubber()
        self.headers = {
            self.scrubbed(name): self.scrubbed(value) for name, value in response.headers.items()
        }
        self.content_type = self.headers.get("content-type", "").lower()
        self._source: Callable[[], Awaitable[bytes]] = response.read
        self._decoder: charsets.Decoder | None = None
        self._unread = b""
        self._size = 0
        self._has_ended = False
        self._pacer = Pacer()

    @property
    def is_garbled(self) -> bool:
        """Whether what was read so far is not UTF-8, and does not say what else it is."""
        return bool(self._decoder and self._decoder.invalid and not self._decoder.is_declared)

    def scrubber(self) -> Scrubber:
        """For text that is made from the body, and so may spell a secret that the body did not."""
        return Scrubber(self._forms)

    def scrubbed(self, words: str) -> str:
        return self.scrubber().feed(text.strict_utf8(words), is_last=True).decode()

    async def peek(self) -> bytes:
        """Text that is yet to be read; empty at the end. At first it has about 4 KB."""
        await self._pacer.rest()  # A small download may inflate to a great deal of work.
        while not (self._unread or self._has_ended):
            piece = await (self._next() if self._decoder else self._start())
            if not self._decoder and piece:
                self._decoder = charsets.decoder_for(self.content_type, piece)
            is_last = self._has_ended and not self.is_cut  # A cut may fall inside a secret.
            decoded = self._decoder.feed(piece, is_last) if self._decoder else b""
            self._unread = self._after.feed(decoded, is_last)
        return self._unread

    async def read(self, max_bytes: int = READ_BYTES) -> bytes:
        """The next piece of the text, which may end inside a character; empty at the end."""
        unread = await self.peek()
        self._unread = unread[max_bytes:]
        return unread[:max_bytes]

    async def read_all(self, max_bytes: int) -> bytes:
        """The whole text, which is refused if it is longer than `max_bytes`."""
        pieces, size = [], 0
        while piece := await self.read():
            pieces.append(piece)
            size += len(piece)
            if size > max_bytes:
                raise NetError("too_large", f"The server sent an answer over {max_bytes} bytes.")
        return b"".join(pieces)

    async def _start(self) -> bytes:
        """Enough of the body to hold its declarations."""
        codings = self.headers.get("content-encoding", "").lower().replace(",", " ").split()
        codings = [coding for coding in codings if coding not in ("identity", "none")]
        if not codings and self.content_type.partition(";")[0] in _GZIP_TYPES:
            codings = ["gzip"]
        if len(codings) > _MAX_CODINGS or set(codings) - {"gzip", "x-gzip", "deflate"}:
            if await self._source():
                named = text.one_line(", ".join(codings), 40)
                raise NetError("protocol", f"The answer is in “{named}”, not in gzip or deflate.")
        elif codings:
            from system.net.inflater import Inflater

            for _ in codings:
                self._source = Inflater(self._source).read
        start = b""
        while len(start) < charsets.START_BYTES and not self._has_ended:
            start += await self._next()
        return start

    async def _next(self) -> bytes:
        piece = await self._source()
        self._size += len(piece)
        self.is_cut = self._size > MAX_BYTES
        self._has_ended = self.is_cut or not piece
        return self._before.feed(piece, is_last=not piece)
