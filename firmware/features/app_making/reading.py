"""Bounded views of a source file, so that a model need not read all of it to change a part."""

from typing import TYPE_CHECKING

from apps.runtime.library import unix
from firmware.features.app_making import outline
from system import text
from system.errors import Failure
from system.text import decode

if TYPE_CHECKING:
    from system.shapes import JsonIn

MAX_RANGE_LINES = 200
MAX_RANGE_BYTES = 3072
MAX_FULL_BYTES = 7 * 1024
MAX_MATCHES = 12
MAX_MATCH_LINE_BYTES = 120


def read(data: bytes, action: str, options: JsonIn) -> dict[str, object]:
    lines, is_malformed = _lines(data)
    view: dict[str, object]
    if action == "outline":
        view = outline.outline(lines)
    elif action == "search":
        view = _search(lines, options["query"], options.get("context", 0))
    elif action == "read_symbol":
        view = _symbol(lines, options["symbol"])
    elif action == "read_range":
        view = _range(lines, options["start_line"], options.get("end_line", len(lines)))
    else:
        view = _page(lines, 1, len(lines), len(lines), MAX_FULL_BYTES)
    facts = {"bytes": len(data), "lines": len(lines), "malformed": is_malformed}
    return facts | {"best_effort": False} | view


def _lines(data: bytes) -> tuple[list[str], bool]:
    """Also whether any byte was not UTF-8. Each of those reads as U+FFFD."""
    data = unix(data)
    source = decode(data)
    lines, is_malformed = source.split("\n"), source.encode() != data
    return lines if lines[-1] else lines[:-1], is_malformed


def _range(lines: list[str], start: int, end: int) -> dict[str, object]:
    if start > min(end, len(lines)):
        raise Failure("bad_range", f"give start_line <= end_line, from 1 to {len(lines)}.")
    return _page(lines, start, min(end, len(lines)), MAX_RANGE_LINES, MAX_RANGE_BYTES)


def _page(
    lines: list[str], start: int, end: int, max_lines: int, max_bytes: int
) -> dict[str, object]:
    taken: list[str] = []
    size = 0
    for line in lines[start - 1 : min(end, start - 1 + max_lines)]:
        size += len(line.encode()) + 1
        if taken and size > max_bytes:
            break
        taken.append(line + "\n")
    whole, last = "".join(taken), start + len(taken) - 1
    shown = text.clip(whole, max_bytes)
    page = {"text": shown, "start_line": start, "end_line": last}
    page["truncated"] = last < end or shown != whole
    return page | {"next_line": last + 1} if last < end else page


def _symbol(lines: list[str], name: str) -> dict[str, object]:
    found = [symbol for symbol in outline.symbols(lines) if symbol["name"] == name]
    if not found:
        raise Failure("symbol_not_found", "no top-level def or class has that name.")
    if len(found) > 1:
        places = ", ".join(str(symbol["start_line"]) for symbol in found[:MAX_MATCHES])
        raise Failure("symbol_ambiguous", f"it is defined at lines {places}. Use read_range.")
    return _range(lines, found[0]["start_line"], found[0]["end_line"]) | {"best_effort": True}


def _search(lines: list[str], query: str, context: int) -> dict[str, object]:
    if not query or "\n" in query:
        raise Failure("bad_arguments", "query is literal text from one line.")
    hits = [index for index, line in enumerate(lines) if query in line]
    matches = []
    for index in hits[:MAX_MATCHES]:
        first = max(0, index - context)
        near = [
            text.clip(line, MAX_MATCH_LINE_BYTES) for line in lines[first : index + context + 1]
        ]
        matches.append({"line": index + 1, "start_line": first + 1, "text": "\n".join(near)})
    return {"matches": matches, "total": len(hits), "truncated": len(hits) > MAX_MATCHES}
