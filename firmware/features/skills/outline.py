"""The outline of a frontmatter: its nested maps and lists, in YAML or loose JSON.

It never fails. What it does not understand comes out as text, or is left out.
"""

MAX_DEPTH = 8
_TEXT_BELOW = ("", "|", "|-", ">", ">-")


def read(head: str) -> object:
    lines = [line.partition(" #")[0].rstrip() for line in head.split("\n")]
    return _block([line for line in lines if line.strip()[:1] not in "#"], MAX_DEPTH)


def _block(lines: list[str], depth: int) -> object:
    if not lines or not depth:
        return ""
    first = lines[0].strip()
    if first.lstrip("'").startswith(("{", "[")):
        return _flow(" ".join(lines).strip().strip("'"))
    if _is_item(first):
        items = _runs(lines, True)
        return [_below(item[0].replace("-", " ", 1), item[1:], depth) for item in items]
    if ": " not in first + " ":
        return first.strip("\"'")
    fields = {}
    for field in _runs(lines, False):
        key, _, rest = field[0].partition(":")
        fields[key.strip(" \t\"'")] = _below(rest, field[1:], depth)
    return fields


def _below(rest: str, lines: list[str], depth: int) -> object:
    return _block(lines if rest.strip() in _TEXT_BELOW else [rest] + lines, depth - 1)


def _runs(lines: list[str], are_items: bool) -> list[list[str]]:
    """Each item or field, with the lines that belong to it. A list need not be indented."""
    runs, margin = [lines[:1]], _indent(lines[0])
    for line in lines[1:]:
        bare = line.lstrip()
        if _indent(line) <= margin and _is_item(bare) == are_items and bare[:1] not in "]}":
            runs.append([])
        runs[-1].append(line)
    return runs


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_item(line: str) -> bool:
    return line == "-" or line.startswith("- ")


def _flow(source: str) -> object:
    """Brackets and braces, where quotes are optional and a last comma is allowed."""
    levels: list[list[object]] = [[]]
    word: list[str] = []
    quote, is_escaped = "", False
    for mark in source:
        if is_escaped:
            is_escaped = False
        elif quote and mark != quote:
            is_escaped = mark == "\\" and quote == '"'
            word.append(mark)
        elif quote:
            levels[-1].append("".join(word))
            word, quote = [], ""
        elif mark in "\"'" and not word:
            quote = mark
        elif mark in "{[]}," or (mark == ":" and not len(levels[-1]) % 2):
            if word:
                levels[-1].append("".join(word).strip())
                word = []
            if mark in "{[":
                levels.append([])
            elif mark in "]}" and len(levels) > 1:
                values = levels.pop()
                levels[-1].append(values if mark == "]" else _paired(values))
        elif word or mark not in " \t:":
            word.append(mark)
    return levels[0][0] if levels[0] else ""


def _paired(values: list[object]) -> dict[str, object]:
    pairs = zip(values[::2], values[1::2])
    return {key: value for key, value in pairs if isinstance(key, str)}
