"""Text from the web, read in the character set that it declares. Nothing is guessed."""

import _charset
from charset_tables import SETS

from system import markup, text
from system.errors import Failure

START_BYTES = 4096  # How far into a page its declaration is looked for.
_MARKS = ((b"\xef\xbb\xbf", b"utf-8"), (b"\xff\xfe", b"utf-16le"), (b"\xfe\xff", b"utf-16be"))


class Decoder:
    """Gives valid UTF-8 for the pieces of one text, with U+FFFD for what its set does not have."""

    def __init__(self, label: bytes, mark_bytes: int = 0) -> None:
        self.is_declared = bool(label)
        self.invalid = 0  # How many times U+FFFD was put in.
        self._mark_bytes = mark_bytes
        self._held = b""
        wanted = b" " + _compared(label or b"utf-8") + b" "
        for labels, self._kind, self._table in SETS:
            if wanted in labels:
                return
        name = text.one_line(text.decode(label), 40)
        raise Failure("unknown_charset", f"The text is in “{name}”, which the device cannot read.")

    def feed(self, piece: bytes, is_last: bool) -> bytes:
        data = (self._held + piece)[self._mark_bytes :]
        decoded, used, invalid = _charset.decode(self._kind, self._table, data, is_last)
        self._held, self._mark_bytes = data[used:], 0
        self.invalid += invalid
        return decoded


def decoder_for(content_type: str, start: bytes) -> Decoder:
    """By the byte order mark, else the header, else the page itself, else as UTF-8.

    `start` is the text's first START_BYTES, or all of it, and begins the first piece to be fed.
    """
    for mark, label in _MARKS:
        if start.startswith(mark):
            return Decoder(label, len(mark))
    kind, start = content_type.lower().encode(), start[:START_BYTES]
    if label := _parameter(kind):
        return Decoder(label)
    label = _in_xml(start) or (_in_html(start) if b"html" in kind or not kind else b"")
    # A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    return Decoder(b"utf-8" if _compared(label).startswith(b"utf16") else label)


def _compared(label: bytes) -> bytes:
    return b"".join(label.lower().replace(b"-", b"").replace(b"_", b"").split())


def _parameter(content_type: bytes) -> bytes:
    parameters = content_type.replace(b";", b" ").replace(b",", b" ")
    return markup.attributes(parameters).get(b"charset", b"").strip()


def _in_xml(start: bytes) -> bytes:
    declaration = start.lstrip().partition(b"?>")[0]
    is_xml = declaration.startswith(b"<?xml")
    return markup.attributes(declaration).get(b"encoding", b"").strip() if is_xml else b""


def _in_html(start: bytes) -> bytes:
    for rest in markup.without_comments(start.lower()).split(b"<meta")[1:]:
        tag, is_whole, _ = rest.partition(b">")
        given = markup.attributes(tag.rstrip(b"/")) if is_whole else {}
        is_header = given.get(b"http-equiv") == b"content-type"
        in_content = _parameter(given.get(b"content", b"")) if is_header else b""
        if label := given.get(b"charset", in_content).strip():
            return label
    return b""
