"""Compiles a regular expression for _re_match.py: a list of steps, whose jumps are relative."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

IGNORECASE, MULTILINE, DOTALL, VERBOSE, ASCII = 2, 8, 16, 64, 256
SET, STAR, SPLIT, JUMP, SAVE, MOVED, AT, LOOK, SAME = range(9)
_FLAGS = {"i": IGNORECASE, "m": MULTILINE, "s": DOTALL, "x": VERBOSE, "a": ASCII, "u": 0}
_CONTROLS = {"n": 10, "r": 13, "t": 9, "f": 12, "v": 11, "a": 7, "0": 0, "b": 8}
_HEX_DIGITS = {"x": 2, "u": 4, "U": 8}
_MAX_STEPS = 10_000


class Program:
    """A set is (is_negated, ranges, letters of classes such as \\d)."""

    def __init__(self, pattern: str, flags: int) -> None:
        self.flags, self.groups, self.loops = flags, 0, 0
        self.names: dict[str, int] = {}
        self.is_plain = True  # MicroPython's own engine reads it in the same way.
        self.signs = ""  # Those of . ^ $ in it, which that engine reads rightly only at times.
        self._left = list(pattern)[::-1]
        self.steps = self._choices()
        if self._left:
            raise ValueError("unbalanced parenthesis")

    def _next(self) -> str:
        if not self._left:
            raise ValueError("the pattern ends too soon")
        return self._left.pop()

    def _takes(self, text: str) -> bool:
        if self._left[-len(text) :] != list(text)[::-1]:
            return False
        del self._left[-len(text) :]
        return True

    def _until(self, end: str) -> str:
        text = ""
        while not self._takes(end):
            text += self._next()
        return text

    def _choices(self) -> list[Any]:
        steps: list[Any] = []
        while self._left and self._left[-1] not in "|)":
            steps += self._repeated(self._atom())
        if not self._takes("|"):
            return steps
        others = self._choices()
        return [(SPLIT, 1, len(steps) + 2)] + steps + [(JUMP, len(others) + 1)] + others

    def _atom(self) -> list[Any]:
        mark = self._next()
        if self.flags & VERBOSE and (mark.isspace() or mark == "#"):
            while mark == "#" and self._left and self._next() != "\n":
                pass
            return []
        if mark in "*+?":
            raise ValueError("nothing to repeat")
        if mark == "(":
            return self._group()
        if mark == "[":
            return [(SET, self._set())]
        if mark in ".^$":
            self.signs += mark
        if mark == ".":
            return [(SET, (True, [] if self.flags & DOTALL else [(10, 10)], ""))]
        if mark in "^$":
            return [(AT, mark)]
        if mark == "\\" and self._left and self._left[-1] in "bBAZ123456789":
            mark, self.is_plain = self._next(), False
            return [(SAME, int(mark)) if mark.isdigit() else (AT, mark)]
        item = self._item(mark)
        return [(SET, (False, [], item) if isinstance(item, str) else (False, [(item, item)], ""))]

    def _item(self, mark: str) -> Any:
        """A character's code, or a class's letter."""
        if mark != "\\":
            return ord(mark)
        mark = self._next()
        if mark in "dDsSwW":
            return mark
        if not (mark.isalpha() or mark.isdigit()):
            return ord(mark)
        self.is_plain = False
        if mark in _HEX_DIGITS:
            return int("".join([self._next() for _ in range(_HEX_DIGITS[mark])]), 16)
        if mark not in _CONTROLS:
            raise ValueError("bad escape \\" + mark)
        return _CONTROLS[mark]

    def _set(self) -> Any:
        is_negated, classes = self._takes("^"), ""
        ranges: list[tuple[int, int]] = []
        self.is_plain &= self._left[-1:] != ["]"]
        while not ((ranges or classes) and self._takes("]")):
            low = self._item(self._next())
            if isinstance(low, str):
                classes += low
            elif self._left[-2:] != ["]", "-"] and self._takes("-"):
                self.is_plain &= self._left[-1:] != ["\\"]
                ranges.append((low, self._item(self._next())))
            else:
                ranges.append((low, low))
        return is_negated, ranges, classes

    def _group(self) -> list[Any]:
        if self._takes("?:"):
            return self._inside()
        if self._takes("?"):
            self.is_plain = False
            for kind in ("=", "!", "<=", "<!"):
                if self._takes(kind):
                    return [(LOOK, kind, self._inside())]
            if self._takes("P="):
                return [(SAME, self.names[self._until(")")])]
            if not self._takes("P<"):
                for letter in self._until(")"):
                    if letter not in _FLAGS:
                        raise ValueError("re has no (?" + letter)
                    self.flags |= _FLAGS[letter]
                return []
            self.names[self._until(">")] = self.groups + 1
        self.groups += 1
        start = 2 * self.groups
        return [(SAVE, start)] + self._inside() + [(SAVE, start + 1)]

    def _inside(self) -> list[Any]:
        steps = self._choices()
        if not self._takes(")"):
            raise ValueError("missing )")
        return steps

    def _count(self) -> Any:
        """The least and the most times, if a count comes next."""
        for mark, count in (("*", (0, None)), ("+", (1, None)), ("?", (0, 1))):
            if self._takes(mark):
                return count
        inside, closed, _ = "".join(self._left[:-13:-1]).partition("}")
        low, comma, high = inside[1:].partition(",")
        if not (closed and inside.startswith("{") and (low + high).isdigit()):
            return None
        self.is_plain = not self._takes(inside + closed)
        return int(low or 0), int(high) if high else None if comma else int(low)

    def _repeated(self, steps: list[Any]) -> list[Any]:
        if not steps or not (count := self._count()):
            return steps
        (least, most), is_lazy = count, self._takes("?")
        if len(steps) * (most or least) > _MAX_STEPS:
            raise ValueError("the count is too large")
        self.is_plain &= len(steps) == 1 or most == 1  # Its loops may never end.

        def optional(body: list[Any]) -> list[Any]:
            return [(SPLIT, len(body) + 1, 1) if is_lazy else (SPLIT, 1, len(body) + 1)] + body

        rest: list[Any] = []
        if most is not None:
            for _ in range(most - least):
                rest = optional(steps + rest)
        elif len(steps) == 1 and steps[0][0] == SET and not is_lazy:
            rest = [(STAR, steps[0][1])]
        else:
            self.loops += 1  # Each notes where its round began, and ends after an empty one.
            rest = optional([(SAVE, -self.loops)] + steps + [(MOVED, -self.loops, -len(steps) - 2)])
        return steps * int(least) + rest
