"""Each document as a file of UTF-8, in which an offset is a place. Or why there can be none.

That is the document itself, the text beside a PDF, or a conversion that is kept with the index.
"""

import asyncio
import binascii
import os
from typing import IO, TYPE_CHECKING, Iterator

from memory.documents.folder import INDEX
from system import files
from system.card_paths import FOREIGN_EXTENSIONS, PDF_TEXT, extension
from system.errors import Failure
from system.pacing import Pacer

if TYPE_CHECKING:
    from system.card import Card

MAX_TEXT_BYTES = 8 * 1024 * 1024
_BLOCK_BYTES = 512
_PDF_HEAD = b"tabclaw-pdf-text 1 "  # Then the PDF's size, and one of these or "ok".
_PDF_PROBLEMS = {
    b"scan": "The PDF has no text, only pictures of it. Run it through OCR, and send it again.",
    b"encrypted": "The PDF needs a password. Save a copy without one, and send that.",
    b"damaged": "The PDF is damaged. Get a new copy.",
}
_PUT = "On a computer, run: tabclaw put {}/ FILE.pdf"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_converting = asyncio.Lock()


class Unreadable(Failure):
    """A fault of the document, which another try would meet again."""

    def __init__(self, sentence: str, next_step: str = "") -> None:
        super().__init__("not_text", sentence, next_step)


def not_utf8() -> Unreadable:
    return Unreadable("It is not UTF-8, and declares no other character set.", "Save it as UTF-8.")


def stamp(path: str) -> str:
    """It differs once the document has changed, and stays when that is renamed."""
    status = os.stat(path)
    has_text = extension(path) == "pdf" and files.exists(path + PDF_TEXT)
    return f"{status[6]} {status[8]}" + (" " + stamp(path + PDF_TEXT) if has_text else "")


def conversion_of(path: str) -> str:
    return f"{INDEX}/{binascii.crc32((path.lower() + stamp(path)).encode()):08x}.txt"


async def text_file(card: Card, path: str) -> tuple[str, int]:
    """Its path, and where the text starts in it. Raises Unreadable."""
    kind = extension(path)
    with open(path, "rb") as file:
        start = file.read(4)
    if kind in FOREIGN_EXTENSIONS:
        raise Unreadable(f"The device cannot read .{kind} files.", "Save it as .docx or PDF.")
    if kind == "pdf":
        return path + PDF_TEXT, _start_of_pages(path)
    if kind == "docx" and start == _OLD_OFFICE:
        raise Unreadable("It has a password, or is an old .doc.", "Save it as a plain .docx.")
    if kind not in ("docx", "html", "htm") and start[:2] not in (b"\xff\xfe", b"\xfe\xff"):
        return path, len(files.BOM) if start.startswith(files.BOM) else 0
    async with _converting:
        converted = conversion_of(path)
        if not files.exists(converted):
            await _convert(card, path, converted)
    return converted, 0


def pieces(kind: str, file: IO[bytes]) -> Iterator[bytes]:
    """The text of a Word file, a page of HTML, or text in UTF-16. Raises Unreadable."""
    from memory.documents import word

    try:
        yield from word.pieces(file) if kind == "docx" else _decoded(file, kind.startswith("htm"))
    except Failure as failure:
        raise Unreadable(failure.sentence[0].upper() + failure.message[1:])


def _decoded(file: IO[bytes], is_html: bool) -> Iterator[bytes]:
    from system import charsets, html_text

    decoder = charsets.decoder_for("text/html", file.read(charsets.START_BYTES))
    page = html_text.HtmlText(marks_headings=True)
    file.seek(0)
    while True:
        block = file.read(_BLOCK_BYTES)
        if decoded := decoder.feed(block, not block):
            yield page.feed(decoded) if is_html else decoded
        if decoder.invalid and not decoder.is_declared:
            raise not_utf8()
        if not block:
            yield page.feed(b"")
            return


async def _convert(card: Card, path: str, converted: str) -> None:
    pacer, has_words = Pacer(), False
    files.make_folders(INDEX)
    with open(path, "rb") as source, card.creating(converted) as file:
        for piece in pieces(extension(path), source):
            has_words = has_words or bool(piece.strip())
            file.write(piece)
            if file.tell() > MAX_TEXT_BYTES:
                raise too_long()
            await pacer.rest()
        if not has_words:
            raise Unreadable("It has no text. Pictures and scripts are not read.")


def too_long() -> Unreadable:
    return Unreadable(f"It has over {MAX_TEXT_BYTES >> 20} MB of text.", "Split it.")


def _start_of_pages(path: str) -> int:
    """What `pdftotext` writes has no first line of ours, and is taken on trust."""
    put = _PUT.format(path.rpartition("/")[0])
    if not files.exists(path + PDF_TEXT):
        raise Unreadable("The PDF's text has not been taken out yet.", put)
    with open(path + PDF_TEXT, "rb") as file:
        start = file.read(_BLOCK_BYTES)
    if not start.strip():
        raise Unreadable(_PDF_PROBLEMS[b"scan"])
    if not start.startswith(_PDF_HEAD):
        return 0
    line = start.partition(b"\n")[0]
    size, _, outcome = line[len(_PDF_HEAD) :].strip().partition(b" ")
    if size != str(files.size(path)).encode():
        raise Unreadable("The PDF has changed since its text was taken out.", put)
    if outcome in _PDF_PROBLEMS:
        raise Unreadable(_PDF_PROBLEMS[outcome])
    return len(line) + 1
