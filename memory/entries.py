"""Markdown as a list of entries: a line, or a bullet with the indented lines under it."""

import re
from typing import Iterator

from system import files

DAY_HEADING = b"## "
_DAY_FILE = re.compile(rb"\d\d\d\d-\d\d-\d\d(_\d+)?\.md\s*$")
_BULLETS = (b"- ", b"* ", b"+ ")
_INDENT = b"  "


def render(text: str) -> str:
    return "- " + files.plain_lines(text.encode()).decode().replace("\n", "\n  ")


def spans(data: bytes) -> Iterator[bytes]:
    """Pieces that add up to `data`, each with at most one entry."""
    # A bare CR ends a line too. In this copy each does so as LF, and every offset is the same.
    lines = data.replace(b"\r\n", b"\0\n").replace(b"\r", b"\n") if b"\r" in data else data
    start = 0
    while start < len(data):
        end = _line_end(lines, start)
        if is_bullet(data[start:end]):
            while data[end : end + len(_INDENT)] == _INDENT:
                end = _line_end(lines, end)
        yield data[start:end]
        start = end


def text_of(span: bytes) -> str:
    """What `render` was given. Empty for a blank line, a day's heading, or what is not UTF-8."""
    if is_day_heading(span):
        return ""
    span = files.plain_lines(span)
    if is_bullet(span):
        span = span[2 : -1 if span.endswith(b"\n") else None].replace(b"\n" + _INDENT, b"\n")
    else:
        span = span.strip()
    try:
        return span.decode() if span.strip() else ""
    except UnicodeError:
        return ""


def texts(data: bytes) -> list[str]:
    return [text for span in spans(data) if (text := text_of(span))]


def is_bullet(span: bytes) -> bool:
    return files.without_bom(span[:5])[:2] in _BULLETS


def is_day_heading(span: bytes) -> bool:
    """Whether it starts a day, in a month of daily notes."""
    return span.startswith(DAY_HEADING) and bool(_DAY_FILE.match(span[len(DAY_HEADING) :]))


def _line_end(data: bytes, start: int) -> int:
    return data.find(b"\n", start) + 1 or len(data)
