"""MicroPython's `re`, with `findall` and `split`. It refuses what that one would misread."""

import ure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# An escape or a set, in which nothing is special, or else a count such as {2,3}.
_PIECE = ure.compile(r"\\.|\[[^\]]*\]|{[0-9,]+}")


def compile(pattern: Any) -> Any:
    if not isinstance(pattern, (str, bytes)):
        return pattern
    if isinstance(pattern, str) and ("{" in pattern or "\\b" in pattern):
        _PIECE.sub(_refuse_unknown, pattern)
    return ure.compile(pattern)


def match(pattern: Any, text: str) -> Any:
    return compile(pattern).match(text)


def search(pattern: Any, text: str) -> Any:
    return compile(pattern).search(text)


def sub(pattern: Any, replacement: Any, text: str, count: int = 0) -> Any:
    return compile(pattern).sub(replacement, text, count)


def split(pattern: Any, text: str, maxsplit: int = 0) -> Any:
    return compile(pattern).split(text, maxsplit)


def findall(pattern: Any, text: str) -> list[Any]:
    found = []

    def keep(each: Any) -> str:
        groups = tuple(group or "" for group in each.groups()) or (each.group(0),)
        found.append(groups if len(groups) > 1 else groups[0])
        return text[:0]

    sub(pattern, keep, text)
    return found


def _refuse_unknown(piece: Any) -> str:
    written = piece.group(0)
    if written[0] == "{" or written == "\\b":
        raise ValueError(f"re has no {written} here: write the pattern without it")
    return ""
