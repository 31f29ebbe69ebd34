"""Comma-separated values, written so that a spreadsheet takes no text for a formula."""

import re
from typing import Iterable, Iterator

from system import files, text

MAX_ROW_BYTES = 16 * 1024  # A longer one is broken there.
_FORMULA_STARTS = (b"=", b"+", b"-", b"@", b"\t", b"\r", b"\n")
_NEGATIVE = re.compile(rb"-[0-9.,]*\d\.?([eE][+-]?\d+)?$")
_MAX_NUMBER_BYTES = 40  # Matching recurses for each digit.
_MARKS = (b'"', b"=", b"+", b"@", b"\t", b"\r", b" -", b",-", b";-", b"\n-")


def quoted(content: bytes) -> bytes:
    """A cell of text. An apostrophe stands before what would start a formula."""
    return b'"' + b"'" * _is_formula(content.lstrip(b"'")) + content.replace(b'"', b'""') + b'"'


def unquoted(cell: bytes) -> bytes:
    """What `quoted` was given."""
    content = _content(cell)
    return content[1:] if content[:1] == b"'" and _is_formula(content.lstrip(b"'")) else content


def cells(row: bytes, separator: bytes = b",") -> list[bytes]:
    """Each as it is written, with its quotes."""
    parts = row.split(separator)
    if b'"' not in row:
        return parts
    found: list[bytes] = []
    for part in parts:
        if found and _is_open(found[-1]):
            found[-1] += separator + part
        else:
            found.append(part)
    return found


def whole_lines(blocks: Iterable[bytes], ending: bytes = b"\n") -> Iterator[bytes]:
    """For each block, the lines that it completes, each ending in LF."""
    rest = b""
    for block in blocks:
        data = rest + block
        end = data.rfind(ending) + 1
        if not end and len(data) > MAX_ROW_BYTES:
            end = text.boundary(data, MAX_ROW_BYTES) or MAX_ROW_BYTES
            data, end = data[:end] + ending + data[end:], end + 1
        rest = data[end:]
        yield data[:end].replace(b"\r\n", b"\n").replace(ending, b"\n")
    if rest:
        yield rest + b"\n"


def for_spreadsheets(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """The same table with no formula in it, and the mark by which Excel knows UTF-8."""
    first = files.without_bom(next(blocks, b""))
    if first[:2] in (b"\xff\xfe", b"\xfe\xff"):  # UTF-16 is a computer's work, not the agent's.
        yield from _chained(first, blocks)
        return
    try:
        first[: text.boundary(first, len(first) - 1)].decode()
        yield files.BOM
    except UnicodeError:
        pass
    ending = b"\r" if b"\r" in first[:-1] and b"\n" not in first else b"\n"
    heading = first.partition(ending)[0]
    separator = max((b",", b";", b"\t"), key=lambda each: len(cells(heading, each)))
    held = b""  # Lines that end inside a quoted cell.
    for lines in whole_lines(_chained(first, blocks), ending):
        if not held and lines[:1] != b"-" and not any(mark in lines for mark in _MARKS):
            yield lines.replace(b"\n", b"\r\n")
            continue
        rows = []
        for line in lines.split(b"\n")[:-1]:
            row = None if held and b'"' not in line else cells(held + line, separator)
            if row and not _is_open(row[-1]):
                rows.append(_defused(row, separator))
                held = b""
            else:
                held += line + b"\n"
        if len(held) > MAX_ROW_BYTES:
            rows.append(_unclosed(held, separator))
            held = b""
        yield b"".join(rows)
    yield _unclosed(held, separator)


def _chained(first: bytes, blocks: Iterator[bytes]) -> Iterator[bytes]:
    yield first
    yield from blocks


def _unclosed(lines: bytes, separator: bytes) -> bytes:
    """A quote that is never closed was only a character, and must not swallow the next rows."""
    return b"".join(
        [_defused(each.split(separator), separator) for each in lines.split(b"\n")[:-1]]
    )


def _defused(row: list[bytes], separator: bytes) -> bytes:
    for index, cell in enumerate(row):
        content = _content(cell)
        safe = _as_text(content)
        if separator != b",":  # Most spreadsheets split at commas all the same.
            safe = b",".join([_as_text(part) for part in content.split(b",")])
        if safe != content or b'"' in cell or b"\r" in cell:
            row[index] = b'"' + safe.replace(b'"', b'""') + b'"'
    return separator.join(row) + b"\r\n"


def _as_text(content: bytes) -> bytes:
    start = content.lstrip(b' "')
    if not _is_formula(start) or (len(start) <= _MAX_NUMBER_BYTES and _NEGATIVE.match(start)):
        return content
    return b"'" + content


def _is_formula(content: bytes) -> bool:
    return content.lstrip(b" ")[:1] in _FORMULA_STARTS


def _is_open(cell: bytes) -> bool:
    return cell[:1] == b'"' and cell.count(b'"') % 2 == 1


def _content(cell: bytes) -> bytes:
    is_quoted = len(cell) > 1 and cell[:1] == cell[-1:] == b'"'
    return cell[1:-1].replace(b'""', b'"') if is_quoted else cell
