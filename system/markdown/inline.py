"""A line's runs of one style. A mark that is never closed stays as text."""

BOLD, ITALIC, STRUCK, CODE, LINK, ADDRESS = 1, 2, 4, 8, 16, 32

MAX_MARKS = 120  # In one line. What follows them is plain text.
_SPECIAL = (b"\\", b"`", b"*", b"_", b"~", b"[")
_ESCAPABLE = b"\\`*_~[]()#+-.!|<>&"
_BREAKS = (b"<br>", b"<br/>", b"<br />")
_EMPHASIS = {
    b"*": ITALIC,
    b"_": ITALIC,
    b"**": BOLD,
    b"__": BOLD,
    b"***": BOLD | ITALIC,
    b"~~": STRUCK,
}


def runs(line: bytes, style: int = 0) -> list[tuple[str, int]]:
    pieces: list[bytes] = []
    styles: list[int] = []
    opened: list[tuple[bytes, int]] = []  # Each unclosed mark, and its place in `pieces`.

    def add(piece: bytes, extra: int = 0) -> None:
        pieces.append(piece)
        styles.append(style | extra)

    at, shape = 0, line
    for mark in _SPECIAL[1:]:  # So that one search finds the next of any kind.
        shape = shape.replace(mark, _SPECIAL[0])
    for _ in range(MAX_MARKS):
        start = shape.find(_SPECIAL[0], at)
        if start < 0:
            break
        add(_as_read(line[at:start]))
        at = _end_of_run(line, start)
        mark = line[start:at]
        if mark == b"\\" and at < len(line) and line[at : at + 1] in _ESCAPABLE:
            add(line[at : at + 1])
            at += 1
        elif mark.startswith(b"`") and line.find(mark, at) > 0:
            end = line.find(mark, at)
            add(line[at:end], CODE)
            at = end + len(mark)
        elif mark == b"[" and (link := _link(line, at)):
            text, address, at = link
            add(_as_read(text.strip(b"*`")), LINK)
            if address != text:  # A link cannot be followed, and must not hide where it leads.
                add(b" (" + address + b")", ADDRESS)
        elif mark in _EMPHASIS:
            before, after = line[start - 1 : start] if start else b"", line[at : at + 1]
            if opened and opened[-1][0] == mark and _can_end(mark, before, after):
                first = opened.pop()[1]
                pieces[first] = b""
                for index in range(first, len(styles)):
                    styles[index] |= _EMPHASIS[mark]
            else:
                if _can_end(mark, after, before):
                    opened.append((mark, len(pieces)))
                add(mark)
        else:
            add(mark)
    add(_as_read(line[at:]))
    return _joined(pieces, styles)


def _as_read(text: bytes) -> bytes:
    """Of HTML, only line breaks and entities mean anything."""
    if b"<" in text:
        for tag in _BREAKS:
            text = text.replace(tag, b"\n").replace(tag.upper(), b"\n")
    if b"&" in text and b";" in text:
        from system.html_text import unescaped

        text = unescaped(text)
    return text


def _end_of_run(line: bytes, start: int) -> int:
    end = start + 1
    while end < len(line) and line[end] == line[start] and line[start:end] not in b"\\[":
        end += 1
    return end


def _can_end(mark: bytes, inside: bytes, outside: bytes) -> bool:
    """Whether a mark between these neighbours can be one end of an emphasis."""
    if not inside.strip():
        return False
    in_word = outside.isalpha() or outside.isdigit()
    return not (in_word and mark in (b"_", b"__", b"*"))  # As in snake_case, or 2*3*4.


def _link(line: bytes, at: int) -> tuple[bytes, bytes, int] | None:
    """The text, the address and the end of `text](address)`."""
    middle = line.find(b"]", at)
    end = line.find(b")", middle)
    if middle < 0 or end < 0 or line[middle + 1 : middle + 2] != b"(":
        return None
    if b"(" in line[middle + 2 : end]:  # One pair, as in Wikipedia's /wiki/Mercury_(planet).
        end = max(end, line.find(b")", end + 1))
    address = line[middle + 2 : end]
    is_address = b" " not in address and (b"." in address or b"/" in address)
    return (line[at:middle], address, end + 1) if is_address else None


def _joined(pieces: list[bytes], styles: list[int]) -> list[tuple[str, int]]:
    joined: list[tuple[str, int]] = []
    for piece, style in zip(pieces, styles):
        if joined and joined[-1][1] == style:
            joined[-1] = (joined[-1][0] + piece.decode(), style)
        elif piece:
            joined.append((piece.decode(), style))
    return joined
