"""Python's `re`. MicroPython's engine runs what it reads rightly, and a slower one the rest."""

import _re_parse
import ure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

I = IGNORECASE = _re_parse.IGNORECASE  # noqa: E741
M = MULTILINE = _re_parse.MULTILINE
S = DOTALL = _re_parse.DOTALL
X = VERBOSE = _re_parse.VERBOSE
A = ASCII = _re_parse.ASCII
U = UNICODE = 0
error = ValueError
_MAX_KEPT = 32
_kept: dict[Any, Any] = {}


class Match:
    def __init__(self, pattern: Any, string: Any, data: bytes, marks: list[int]) -> None:
        self.re, self.string, self._data, self._marks = pattern, string, data, marks

    def group(self, *names: Any) -> Any:
        if len(names) > 1:
            return tuple(map(self.group, names))
        start, end = self._range(names[0] if names else 0)
        return None if end < 0 else _as(self.string, self._data[start:end])

    __getitem__ = group

    def groups(self, default: Any = None) -> Any:
        found = map(self.group, range(1, self.re.groups + 1))
        return tuple([default if each is None else each for each in found])

    def groupdict(self, default: Any = None) -> dict[str, Any]:
        found = self.groups(default)
        return {name: found[number - 1] for name, number in self.re.groupindex.items()}

    def span(self, name: Any = 0) -> Any:
        places = self._range(name)
        return tuple([at if at < 0 else len(_as(self.string, self._data[:at])) for at in places])

    def start(self, name: Any = 0) -> Any:
        return self.span(name)[0]

    def end(self, name: Any = 0) -> Any:
        return self.span(name)[1]

    def expand(self, template: Any) -> Any:
        text, left = b"", _bytes(template)
        while b"\\" in left:
            before, _, left = left.partition(b"\\")
            name, left = left[2:].split(b">", 1) if left[:2] == b"g<" else (left[:1], left[1:])
            key = int(name) if name.isdigit() else name.decode()
            if isinstance(key, int) or key in self.re.groupindex:
                text += before + _bytes(self.group(key) or b"")
            else:
                plain = {"n": b"\n", "t": b"\t", "r": b"\r", "\\": name}
                text += before + plain.get(key, b"\\" + name)
        return _as(self.string, text + left)

    def _range(self, name: Any) -> list[int]:
        number = self.re.groupindex.get(name, name)
        if number not in range(self.re.groups + 1):
            raise IndexError("no such group")
        return self._marks[2 * number : 2 * number + 2]


class Pattern:
    def __init__(self, pattern: Any, flags: int) -> None:
        text = pattern if isinstance(pattern, str) else "".join(map(chr, pattern))
        program = self._program = _re_parse.Program(text, flags)
        self.pattern, self.flags = pattern, program.flags
        self.groups, self.groupindex = program.groups, program.names
        self._quick: Any = None
        if program.is_plain and not self.flags and text.isascii() and "\0" not in text:
            try:
                self._quick = ure.compile(text)
            except ValueError:  # Its jumps are too short for this one.
                pass

    def match(self, string: Any, pos: int = 0) -> Any:
        return next(self._matches(string, "match", pos), None)

    def fullmatch(self, string: Any) -> Any:
        return next(self._matches(string, "whole"), None)

    def search(self, string: Any, pos: int = 0) -> Any:
        return next(self._matches(string, "search", pos), None)

    def finditer(self, string: Any) -> Any:
        return self._matches(string, "all")

    def findall(self, string: Any) -> list[Any]:
        rows = (each.groups(string[:0]) or (each.group(),) for each in self.finditer(string))
        return [row if len(row) > 1 else row[0] for row in rows]

    def subn(self, repl: Any, string: Any, count: int = 0) -> tuple[Any, int]:
        def replaced(found: Match) -> Any:
            return (repl(found) if callable(repl) else found.expand(repl),)

        parts = self._parts(string, count, replaced)
        return string[:0].join(parts), len(parts) // 2

    def sub(self, repl: Any, string: Any, count: int = 0) -> Any:
        return self.subn(repl, string, count)[0]

    def split(self, string: Any, maxsplit: int = 0) -> list[Any]:
        return self._parts(string, maxsplit, Match.groups)

    def _parts(self, string: Any, count: int, between: Any) -> list[Any]:
        parts, at = [], 0
        for number, found in enumerate(self.finditer(string), 1):
            parts.append(_as(string, found._data[at : found._marks[0]]))
            parts += between(found)
            at = found._marks[1]
            if number == count:
                break
        return parts + [_as(string, _bytes(string)[at:])]

    def _matches(self, string: Any, how: str, pos: int = 0) -> Any:
        data = _bytes(string)
        found = None
        if self._quick and not pos and how != "whole" and len(data) == len(string):
            found = self._find_quickly(data, how)
        if found is None:
            from _re_match import Matcher

            matcher = Matcher(self._program, data, isinstance(string, str))
            found = matcher.find_each(len(_bytes(string[:pos])), how)
        return (Match(self, string, data, marks) for marks in found)

    def _find_quickly(self, data: bytes, how: str) -> Any:
        """None if the other engine must do it."""
        signs, found = self._program.signs, []

        def note(each: Any) -> str:
            found.append([at for group in range(self.groups + 1) for at in each.span(group)])
            return ""

        if ("." in signs or "$" in signs) and b"\n" in data:
            return None
        try:
            if how != "all":
                if first := getattr(self._quick, how)(data):
                    note(first)
            elif "^" in signs or self._quick.match(b""):
                return None
            else:
                self._quick.sub(note, data)
        except RuntimeError:  # It takes stack for each character that a * or a + matches.
            return None
        return found


def compile(pattern: Any, flags: int = 0) -> Any:
    if isinstance(pattern, Pattern):
        return pattern
    key = (pattern, flags, type(pattern))
    if key not in _kept:
        if len(_kept) == _MAX_KEPT:
            _kept.clear()
        _kept[key] = Pattern(pattern, flags)
    return _kept[key]


def escape(text: str) -> str:
    special = "()[]{}?*+-|^$\\.&~# \t\n\r\v\f"
    return "".join(["\\" + each if each in special else each for each in text])


def _shortcut(name: str, count: int) -> Any:
    """The method of that name as a function. Flags may follow its `count` arguments."""

    def call(pattern: Any, *values: Any, flags: int = 0, **named: Any) -> Any:
        compiled = compile(pattern, values[count] if len(values) > count else flags)
        return getattr(compiled, name)(*values[:count], **named)

    return call


match, fullmatch, search = _shortcut("match", 1), _shortcut("fullmatch", 1), _shortcut("search", 1)
findall, finditer, split = _shortcut("findall", 1), _shortcut("finditer", 1), _shortcut("split", 2)
sub, subn = _shortcut("sub", 3), _shortcut("subn", 3)


def _bytes(text: Any) -> bytes:
    return text.encode() if isinstance(text, str) else bytes(text)


def _as(model: Any, data: bytes) -> Any:
    return data.decode() if isinstance(model, str) else data
