"""The text of a Word file (.docx), in constant memory. Headings start with "# "."""

from typing import IO, Iterator

from system import html_text, markup, zip_reader
from system.errors import Failure

MAX_MEMBERS = 4000
MAX_XML_BYTES = 64 * 1024 * 1024
_BLOCK_BYTES = 1024
_MAX_HELD_BYTES = 4096  # Of one tag and the text after it.
_MAX_HEADING_STYLES = 64
_NOTES = (b"word/footnotes.xml", b"word/endnotes.xml")
_REPEATS = (b"Fallback", b"moveFrom")  # Their text stands elsewhere too.
_CHARACTERS = {b"tab/": b"\t", b"br": b"\n", b"br/": b"\n", b"cr/": b"\n", b"noBreakHyphen/": b"-"}


def pieces(file: IO[bytes]) -> Iterator[bytes]:
    """Many are empty, so that the caller can pace itself. Raises Failure."""
    parts: dict[bytes, zip_reader.Member] = {}
    for member in zip_reader.members(file, MAX_MEMBERS):
        name = member.name.replace(b"\\", b"/")
        if name.startswith(b"word/document") and name.endswith(b".xml"):  # Or document2.xml.
            parts[b""] = member
        elif name in _NOTES or name == b"word/styles.xml":
            parts[name] = member
        yield b""
    if b"" not in parts:
        raise Failure("bad_archive", "it holds no Word document.")
    if sum([member.size for member in parts.values()]) > MAX_XML_BYTES:
        raise Failure("too_large", f"it unpacks to over {MAX_XML_BYTES >> 20} MB.")
    reader = _Reader()
    for name in (b"word/styles.xml", b"") + _NOTES:
        for block in parts[name].blocks(file, _BLOCK_BYTES) if name in parts else ():
            yield reader.feed(block)


class _Reader:
    """Takes the styles, to learn which are headings in any language, and then the text."""

    def __init__(self) -> None:
        self._held = b""
        self._headings = [b"Title"]
        self._style = b""  # The one that is being defined.
        self._mark = b""  # Owed before the next text.
        self._cells = 0  # How many are open.
        self._repeats = 0

    def feed(self, block: bytes) -> bytes:
        items = (self._held + block).split(b"<")
        self._held = items.pop()
        if len(self._held) > _MAX_HELD_BYTES:  # Its tag stays, for the rest of its text.
            tag, _, said = self._held.partition(b">")
            end = said.rfind(b"&", -12) % (len(said) + 1)
            items.append(tag + b">" + said[:end])
            self._held = tag[:64] + (b">" + said[end:] if said else b"")
        return b"".join([self._take(item) for item in items])

    def _take(self, item: bytes) -> bytes:
        tag, _, said = item.partition(b">")
        name, _, rest = tag.partition(b" ")
        name = name[name.find(b":") + 1 :].lstrip(b"/") + (b"/" if rest == b"/" else b"")
        is_end = tag.startswith(b"/")
        if name in _REPEATS and not tag.endswith(b"/"):
            self._repeats += -1 if is_end else 1
        elif self._repeats > 0:
            pass
        elif name == b"t" and said and not is_end:
            mark, self._mark = self._mark, b""
            return mark + html_text.unescaped(said)
        elif name == b"p" and is_end:
            self._mark = b""
            return b" " if self._cells > 0 else b"\n"
        elif name == b"tc":
            self._cells += -1 if is_end else 1
            return b"| " if is_end else b""
        elif name == b"tr" and is_end:
            return b"\n"
        elif name == b"pStyle" and self._cells <= 0:
            style = _attribute(rest, b"w:val")
            self._mark = b"# " if style in self._headings or style.startswith(b"Heading") else b""
        elif name == b"style":
            self._style = _attribute(rest, b"w:styleid")
        elif name == b"name" and len(self._headings) < _MAX_HEADING_STYLES:
            if _attribute(rest, b"w:val").lower().startswith((b"heading ", b"title")):
                self._headings.append(self._style)
        else:
            return _CHARACTERS.get(name, b"")
        return b""


def _attribute(attributes: bytes, name: bytes) -> bytes:
    return markup.attributes(attributes).get(name, b"")
