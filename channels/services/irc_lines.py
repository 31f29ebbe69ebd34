"""IRC's lines (RFC 2812, with IRCv3's tags), its markup, and the way to its servers."""

from typing import TYPE_CHECKING

from channels.channel import ChannelError
from channels.services.dialect import Dialect
from system import text
from system.net.url import server_url

if TYPE_CHECKING:
    from system.net import Url

MAX_LINE_BYTES = 8191 + 512  # Its tags, and the rest.
_SCHEMES = {"ircs": ("https", 6697), "irc": ("http", 6667)}
_COLOUR = "\x03"


class Codes(Dialect):
    """Its marks are control characters, so text loses its own."""

    bold, italic, struck = ("\x02", "\x02"), ("\x1d", "\x1d"), ("\x1e", "\x1e")

    def escape(self, text: str) -> str:
        return _printable(text.replace("\t", "    "))

    escape_code = escape


class Line:
    """One from the server. `source` is nick!user@host, or the server's name."""

    def __init__(self, data: bytes) -> None:
        rest, tags, self.source = text.decode(data).rstrip("\r\n"), "", ""
        if rest.startswith("@"):
            tags, _, rest = rest[1:].partition(" ")
        if rest.startswith(":"):
            self.source, _, rest = rest[1:].partition(" ")
        head, mark, last = rest.partition(" :")
        words = head.split() + [last] * bool(mark) + [""] * 4  # So that a short one is harmless.
        self.command, self.arguments, self.last = words[0], words[1:], words[-5:][0]
        self.nick = self.source.partition("!")[0]
        self.account = (";" + tags).partition(";account=")[2].partition(";")[0]


def unformatted(words: str) -> str:
    """A colour's code is followed by up to two numbers of two digits."""
    first, *rest = words.split(_COLOUR)
    for part in rest:
        after = _past_number(part)
        if after != part and after[:1] == "," and after[1:2].isdigit():
            after = _past_number(after[1:])
        first += after
    return _printable(first)


def url_of(server: str) -> Url:
    if url := server_url(server, _SCHEMES, "ircs"):
        return url
    advice = "Give the server as HOST, HOST:PORT or, without TLS, irc://HOST."
    raise ChannelError(advice, is_final=True)


def _past_number(part: str) -> str:
    return part[:2].lstrip("0123456789") + part[2:]


def _printable(words: str) -> str:
    return words if min(words + " ") == " " else "".join([each for each in words if each >= " "])
