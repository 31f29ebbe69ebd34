"""The lines of streaming text, and the kind of each. Every byte is looked at once."""

from system.text import boundary

MAX_LINE_BYTES = 1500  # A longer line is broken at a space, so that redrawing one stays cheap.
MAX_LIST_DEPTH = 5

_TASK_MARKS = {b"[ ] ": "○", b"[x] ": "✓", b"[X] ": "✓"}


class Lines:
    def __init__(self) -> None:
        self._data = b""
        self._at = 0
        self._arrived: list[str] = []

    def feed(self, piece: str) -> None:
        self._arrived.append(piece)

    def take(self) -> bytes | None:
        """The next whole line."""
        if self._arrived:
            fresh = "".join(self._arrived).encode().replace(b"\r", b"").replace(b"\0", b"")
            self._data, self._at, self._arrived = self.rest() + fresh, 0, []
        data, start = self._data, self._at
        limit = start + MAX_LINE_BYTES
        end = data.find(b"\n", start, limit + 1)
        if end < 0:
            if len(data) <= limit:
                return None
            end = data.rfind(b" ", limit - MAX_LINE_BYTES // 4, limit)
        if end < 0:
            end = self._at = boundary(data, limit)
        else:
            self._at = end + 1
        return data[start:end]

    def rest(self) -> bytes:
        """The unfinished line, once `take` has no more."""
        return self._data[self._at :]


def fence(line: bytes) -> bytes:
    """The run of marks that opens or closes a block of code, or nothing."""
    text = line.lstrip()
    if text[:3] not in (b"```", b"~~~"):
        return b""
    after = text.lstrip(text[:1])
    return b"" if b"`" in after else text[: len(text) - len(after)]


def classify(line: bytes, indents: list[int] | None = None) -> tuple[str, bytes, int, str]:
    """The kind of a line outside code, its text, its level, and a list item's mark.

    `indents` are those of the list items that are open, which it keeps up to date. Give the same
    list for each line of a text, as models nest by two, three or four spaces.
    """
    text = line.strip()
    if not text:
        return "blank", b"", 0, ""
    first = text[:1]
    marks = text.replace(b" ", b"")
    if first in b"-*_" and len(marks) >= 3 and not marks.strip(first):
        return "rule", b"", 0, ""
    if first == b">":
        return "quote", text.lstrip(b"> "), 0, ""
    if first == b"|" and text.count(b"|") > 1:
        return "table", text, 0, ""
    head, _, rest = text.partition(b" ")
    if rest and len(head) <= 6 and not head.strip(b"#"):
        return "heading", rest.strip(), len(head), ""
    indent = len(line[: line.find(first)].replace(b"\t", b"    "))
    mark = ""
    if rest and head in (b"-", b"*", b"+"):
        mark = _TASK_MARKS.get(rest[:4], "•")
        rest = rest[4:] if rest[:4] in _TASK_MARKS else rest
    elif rest and len(head) <= 4 and head[:-1].isdigit() and head[-1:] in b".)":
        mark = head.decode()
    depth = (indent + 2) // 4 if indents is None else _depth(indent, bool(mark), indents)
    depth = min(depth, MAX_LIST_DEPTH)
    return ("item", rest.lstrip(), depth, mark) if mark else ("text", text, depth, "")


def _depth(indent: int, is_item: bool, indents: list[int]) -> int:
    """How many open items it stands within. One space more than an item's is not within it."""
    while indents and indent < indents[-1] + 2:
        indents.pop()
    depth = len(indents)
    if is_item:
        indents.append(indent)
    return depth


def cells(row: bytes) -> list[bytes]:
    inner = row.strip().replace(b"\\|", b"\0")
    inner = inner[1:] if inner.startswith(b"|") else inner
    parts = (inner[:-1] if inner.endswith(b"|") else inner).split(b"|")
    return [cell.replace(b"\0", b"|").strip() for cell in parts]


def is_table_rule(row: bytes) -> bool:
    """Under any line with a pipe, it makes that a table's header, outer pipes or not."""
    return b"-" in row and b"|" in row and not row.strip(b"|-: \t")
