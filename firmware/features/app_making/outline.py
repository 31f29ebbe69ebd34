"""A summary of a source file's structure. It reads lines, and is not a Python parser."""

import re
from typing import TYPE_CHECKING, Iterator, TypedDict

from system.text import one_line

if TYPE_CHECKING:

    class Symbol(TypedDict):
        name: str
        kind: str
        start_line: int
        end_line: int


MAX_ENTRIES = 40  # Of each kind.
MAX_ENTRY_BYTES = 80

_DEFINITION = re.compile(r"(async +def|def|class) +([^ (:]+)")
_ASSIGNMENT = re.compile(r" *([A-Za-z_][A-Za-z0-9_.]*) *=([^=].*)")
_UI_CALL = re.compile(r" *(claw\.)?ui\.([a-z]+)\(")
_CONSTRUCTORS = "label button slider switch textarea list image chart row column canvas"
_QUOTES = ('"""', "'''")


def outline(lines: list[str]) -> dict[str, object]:
    found: dict[str, list[object]] = {"imports": [], "globals": [], "widgets": [], "entry": []}
    for number, line in _code(lines):
        if line[:1] in " \t" and "ui." not in line and "claw.run(" not in line:
            continue  # Most lines end here, before the slow matching.
        line = line[: 2 * MAX_ENTRY_BYTES].replace("\t", " ")  # The matcher recurses on each byte.
        if line.startswith(("import ", "from ")):
            found["imports"].append({"line": number, "text": one_line(line, MAX_ENTRY_BYTES)})
        elif line.lstrip().startswith("claw.run("):
            found["entry"].append({"line": number, "text": one_line(line, MAX_ENTRY_BYTES)})
        elif assignment := _ASSIGNMENT.match(line):
            entry = {"line": number, "name": assignment.group(1)}
            call = _UI_CALL.match(assignment.group(2))
            if call and call.group(2) in _CONSTRUCTORS.split():
                found["widgets"].append(entry | {"type": call.group(2)})
            elif line[0] != " ":
                found["globals"].append(entry)
    found["symbols"] = list(symbols(lines))
    is_cut = any(len(entries) > MAX_ENTRIES for entries in found.values())
    kept: dict[str, object] = {kind: entries[:MAX_ENTRIES] for kind, entries in found.items()}
    return kept | {"truncated": is_cut, "best_effort": True}


def symbols(lines: list[str]) -> list[Symbol]:
    """The top-level functions and classes, each with its decorators."""
    found: list[Symbol] = []
    current: Symbol | None = None
    decorated_from = 0
    code = dict(_code(lines))
    for index, line in enumerate(lines):
        number = index + 1
        if not line.strip() or (number in code and line[0] == "#"):
            continue
        if number not in code or line[0] in " \t)]}":
            if current:
                current["end_line"] = number
            continue
        current = None
        if definition := _DEFINITION.match(line[: 2 * MAX_ENTRY_BYTES]):
            current = {
                "name": definition.group(2),
                "kind": "class" if definition.group(1) == "class" else "function",
                "start_line": decorated_from or number,
                "end_line": number,
            }
            found.append(current)
        decorated_from = (decorated_from or number) if line[0] == "@" else 0
    return found


def _code(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Each line, with its number, that does not start inside a triple-quoted string."""
    quote = ""
    for index, line in enumerate(lines):
        if not quote:
            yield index + 1, line
            if (_QUOTES[0] in line or _QUOTES[1] in line) and not line.lstrip().startswith("#"):
                quote = next((each for each in _QUOTES if line.count(each) % 2), "")
        elif line.count(quote) % 2:
            quote = ""
