"""The readable text of an HTML page, taken piece by piece in constant memory."""

from typing import TYPE_CHECKING

from system import text
from system.charsets import Decoder

if TYPE_CHECKING:
    from system.net.scrubber import Scrubber

_HIDDEN = (b"script", b"style", b"svg", b"template", b"noscript")
_BLOCKS = set(
    b"address article aside blockquote br dd div dl dt figcaption footer form h1 h2 h3 h4 h5 h6 "
    b"header hr li main nav ol p pre section table title tr ul".split()
)
_CELLS = (b"td", b"th")
_LOOKAHEAD_BYTES = 12  # Enough for any tag name or entity that matters here.
_STEP_BYTES = 256
_ENTITIES = {
    "amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'", "nbsp": " ", "mdash": "—",
    "ndash": "–", "hellip": "…", "lsquo": "‘", "rsquo": "’", "ldquo": "“", "rdquo": "”",
    "bdquo": "„", "euro": "€", "bull": "•", "trade": "™", "oelig": "œ", "minus": "−", "rarr": "→",
}  # fmt: skip
# The names of U+00A1 to U+00FF, in order.
_LATIN_1 = (
    " iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg plusmn sup2 "
    "sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest Agrave Aacute "
    "Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml ETH "
    "Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN "
    "szlig agrave aacute acirc atilde auml aring aelig ccedil egrave eacute ecirc euml igrave "
    "iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide oslash ugrave uacute "
    "ucirc uuml yacute thorn yuml "
)


class HtmlText:
    """With `marks_headings`, each heading starts with "# ", as in Markdown."""

    def __init__(self, marks_headings: bool = False) -> None:
        self._marks_headings = marks_headings
        self._mark = b""  # Owed before the next word, as the gap is.
        self._pending = b""
        self._skip_past: list[bytes] = []  # What must pass, in order, before text resumes.
        self._gap = b""  # The white space owed before the next word.
        self._has_begun = False

    def feed(self, piece: bytes) -> bytes:
        """The text that this piece completes. An empty piece ends the page."""
        data = self._pending + piece
        lower = data.lower()
        end = len(data) - _LOOKAHEAD_BYTES if piece else len(data)
        out: list[bytes] = []
        at = 0
        while at < end:
            if self._skip_past:
                found = lower.find(self._skip_past[0], at)
                at = end if found < 0 else found + len(self._skip_past.pop(0))
            elif data[at] == ord("<"):
                at = self._open_tag(lower, at, out)
            elif data[at] == ord("&"):
                at = self._entity(data, at, out)
            else:
                stop = _first(data, b"&", at, _first(data, b"<", at, end))
                self._add(data[at:stop], out)
                at = stop
        self._pending = data[at:]
        return b"".join(out)

    def _open_tag(self, lower: bytes, at: int, out: list[bytes]) -> int:
        start = lower[at + 1 : at + _LOOKAHEAD_BYTES]
        if start.startswith(b"!--"):
            self._skip_past = [b"-->"]
        elif start[:1].isalpha() or start[:1] in (b"/", b"!", b"?"):
            words = start.replace(b">", b" ").replace(b"/", b" ").split()
            name = words[0] if words else b""
            is_hidden = name in _HIDDEN and not start.startswith(b"/")
            self._skip_past = [b"</" + name, b">"] if is_hidden else [b">"]
            if name in _BLOCKS:
                self._gap = b"\n"
                if self._marks_headings and name[1:].isdigit():
                    self._mark = b"" if start.startswith(b"/") else b"# "
            elif name in _CELLS:
                self._gap = self._gap or b" "
        else:
            self._add(b"<", out)
        return at + 1

    def _entity(self, data: bytes, at: int, out: list[bytes]) -> int:
        name, semicolon, _ = data[at + 1 : at + _LOOKAHEAD_BYTES].partition(b";")
        character = _character(name) if semicolon else None
        self._add((character or "&").encode(), out)
        return at + len(name) + 2 if character else at + 1

    def _add(self, run: bytes, out: list[bytes]) -> None:
        if run[:1].isspace():
            self._gap = self._gap or b" "
        if words := run.split():
            out.append((self._gap if self._has_begun else b"") + self._mark + b" ".join(words))
            self._has_begun, self._mark = True, b""
            self._gap = b" " if run[-1:].isspace() else b""


def one_line(html: bytes, max_bytes: int, scrubber: Scrubber) -> str:
    """The start of its text. What comes after that is not worked through."""
    page, line = HtmlText(), b""
    for at in range(0, len(html) + _STEP_BYTES, _STEP_BYTES):
        piece = html[at : at + _STEP_BYTES]
        line += scrubber.feed(page.feed(piece), is_last=not piece)
        if len(line) > max_bytes + 3:  # A character may be split there.
            break
    return text.one_line(text.decode(line), max_bytes)


def unescaped(data: bytes) -> bytes:
    """With each entity as its character, and all else as it is."""
    pieces = data.split(b"&")
    for at in range(1, len(pieces)):
        name, semicolon, rest = pieces[at].partition(b";")
        character = semicolon and len(name) < _LOOKAHEAD_BYTES and _character(name)
        pieces[at] = character.encode() + rest if character else b"&" + pieces[at]
    return b"".join(pieces)


def _first(data: bytes, wanted: bytes, start: int, end: int) -> int:
    found = data.find(wanted, start, end)
    return end if found < 0 else found


def _character(entity: bytes) -> str | None:
    try:
        name = entity.decode()
        if not name.startswith("#"):
            at = -1 if name in _ENTITIES or " " in name else _LATIN_1.find(f" {name} ")
            return _ENTITIES.get(name) if at < 0 else chr(0xA1 + _LATIN_1[:at].count(" "))
        code = int(name[2:], 16) if name[1:2] in ("x", "X") else int(name[1:])
    except ValueError:
        return None
    if 0x80 <= code < 0xA0:  # HTML reads these as Windows did.
        return Decoder(b"windows-1252").feed(bytes([code]), is_last=True).decode()
    return chr(code) if 0 < code < 0xD800 or 0xE000 <= code < 0x110000 else "\ufffd"
