"""What web_fetch and http_request share: the address, and one part of an answer's text."""

from typing import TYPE_CHECKING

from system import text
from system.net import NetError, parse_url
from system.net.answer import MAX_BYTES
from tools_registry.tool import ToolError

if TYPE_CHECKING:
    from system.html_text import HtmlText
    from system.net import Url
    from system.net.answer import Answer

MAX_URL_BYTES = 1000  # All of it is shown for approval, as a query can carry data out.
TIMEOUT_MS = 30_000
PARSED_BYTES = 1024  # Of markup at a time, so that the screen does not stall.
CUT = {"note": f"It goes on, but only the first {MAX_BYTES >> 20} MB can be read."}
_TEXT_TYPES = ("text/", "json", "xml", "javascript", "yaml", "urlencoded", "gzip")


def checked_url(address: str) -> Url:
    try:
        url = parse_url(address)
    except NetError as error:
        raise ToolError("bad_url: " + error.message)
    if len(str(url)) > MAX_URL_BYTES:
        raise ToolError(f"bad_url: an address has at most {MAX_URL_BYTES} bytes.")
    return url


def require_text(answer: Answer) -> None:
    kind = answer.content_type
    if kind and not any(part in kind for part in _TEXT_TYPES):
        raise ToolError(f"not_text: it is {text.one_line(kind, 60)}, and only text can be read.")


def require_legible(answer: Answer) -> None:
    if answer.is_garbled:
        raise ToolError("not_text: it is not UTF-8, and it declares no other character set.")


async def text_from(
    answer: Answer, offset: int, max_bytes: int, html: HtmlText | None = None
) -> dict[str, object]:
    """Reads no further than the part asked for, and keeps nothing before it."""
    part, scrubber, passed = b"", answer.scrubber(), 0
    while len(part) <= max_bytes:
        piece = await (answer.read(PARSED_BYTES) if html else answer.read())
        is_last = not piece and not answer.is_cut
        content = scrubber.feed(html.feed(piece), is_last) if html else piece
        part += content[max(0, offset - passed) :]
        passed += len(content)
        if not piece:
            break
    if offset and (not part or part[0] & 0xC0 == 0x80):
        raise ToolError("bad_arguments: offset is not a next_offset of this text. Start from 0.")
    end = text.boundary(part, max_bytes)
    more = {"next_offset": offset + end} if end < len(part) else CUT if answer.is_cut else {}
    return dict(more, text=text.decode(part[:end]))
