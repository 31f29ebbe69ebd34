"""Takes the text out of a PDF, page by page, as memory/documents/plain.py reads it."""

import io
import logging
import re
import unicodedata
from dataclasses import dataclass

SUFFIX = ".txt"
_PROBLEMS = {
    "ok": "",
    "scan": "it has no text, only pictures of it. Run it through OCR, and put it again.",
    "encrypted": "it needs a password. Save a copy without one, and put that.",
    "damaged": "it is damaged. Get a new copy.",
}
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff]")
_LIGATURES = re.compile("[\ufb00-\ufb06]")


@dataclass
class Text:
    stored: bytes
    pages: int
    pages_with_text: int
    problem: str


def extract(pdf: bytes) -> Text:
    """A PDF that gives no text still gets a file, from which the device learns why."""
    import pypdf  # Here, as every command would wait for it.

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # It tells of each flaw that it mends.
    pages: list[str] = []
    try:
        pages = [_cleaned(page.extract_text()) for page in pypdf.PdfReader(io.BytesIO(pdf)).pages]
        outcome = "ok" if any(pages) else "scan"
    except pypdf.errors.FileNotDecryptedError:
        outcome = "encrypted"
    except Exception:  # Damage surfaces as any kind of error.
        outcome = "damaged"
    body = "".join(f"[Page {number}]\n{page}\n\f" for number, page in enumerate(pages, 1))
    stored = f"tabclaw-pdf-text 1 {len(pdf)} {outcome}\n{body}".encode()
    return Text(stored, len(pages), sum(map(bool, pages)), _PROBLEMS[outcome])


def _cleaned(page: str) -> str:
    """Spelled as a person would type it. A form feed ends a page, so none may stand in one."""
    page = _LIGATURES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), page)
    page = re.sub("\xad\n?", "", unicodedata.normalize("NFC", page))
    return _CONTROLS.sub(" ", page).strip()
