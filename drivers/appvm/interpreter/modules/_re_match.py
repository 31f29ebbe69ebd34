"""Runs what _re_parse.py compiled over bytes, going back whenever a step fails."""

from _re_parse import ASCII, AT, IGNORECASE, JUMP, LOOK, MOVED, MULTILINE, SAVE, SET, SPLIT, STAR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Matcher:
    """With `is_text`, the data is UTF-8. Each place in it is counted in bytes."""

    def __init__(self, program: Any, data: bytes, is_text: bool) -> None:
        self._program, self._data, self._is_text = program, data, is_text
        self._flags = program.flags | (0 if is_text else ASCII)

    def find_each(self, start: int, how: str) -> Any:
        """For each match, the start and the end of each group."""
        program, barred = self._program, -1  # No second empty match ends there.
        blank = [-1] * (2 * program.groups + 2 + program.loops)

        def accepts(end: int) -> bool:
            return end == len(self._data) if how == "whole" else end != barred

        while start <= len(self._data):
            if marks := self._run(program.steps, start, blank, accepts):
                yield [start] + marks[1 : 2 * program.groups + 2]
                start, barred = marks[1], marks[1] if marks[1] == start else -1
            elif how in ("match", "whole"):
                return
            else:
                start = self._read(start)[1]

    def _run(self, steps: list[Any], at: int, marks: list[int], accepts: Any) -> Any:
        others, index = [], 0  # Each other way: its step, its last place, its first, its marks.
        while True:
            step: Any = steps[index] if index < len(steps) else (None,)
            kind, index, holds = step[0], index + 1, True
            if kind == SET:
                code, at = self._read(at)
                holds = self._is_in(step[1], code)
            elif kind == STAR:
                first = at
                while self._is_in(step[1], (read := self._read(at))[0]):
                    at = read[1]
                if at > first:
                    others.append((index, self._before(at), first, marks))
            elif kind == SPLIT:
                others.append((index - 1 + step[2], at, at, marks))
                index += step[1] - 1
            elif kind == JUMP:
                index += step[1] - 1
            elif kind == SAVE:
                marks = marks[:]
                marks[step[1]] = at
            elif kind == MOVED:
                index += step[2] - 1 if marks[step[1]] != at else 0
            elif kind == AT:
                holds = self._is_at(step[1], at)
            elif kind == LOOK:
                seen = self._look(step[1], step[2], at, marks)
                holds, marks = bool(seen) == step[1].endswith("="), seen or marks
            elif kind is not None:
                same = self._data[marks[2 * step[1]] : marks[2 * step[1] + 1]]
                here = self._data[at : at + len(same)]
                holds = here.lower() == same.lower() if self._flags & IGNORECASE else here == same
                holds, at = holds and marks[2 * step[1] + 1] >= 0, at + len(same)
            elif accepts(at):
                return marks[:1] + [at] + marks[2:]
            else:
                holds = False
            if not holds:
                if not others:
                    return None
                index, at, first, marks = others.pop()
                if at > first:
                    others.append((index, self._before(at), first, marks))

    def _look(self, kind: str, steps: list[Any], at: int, marks: list[int]) -> Any:
        if not kind.startswith("<"):
            return self._run(steps, at, marks, lambda end: True)
        start = at
        for _ in range(len(steps) + 1):  # No step takes more than one character.
            if start < 0 or (seen := self._run(steps, start, marks, lambda end: end == at)):
                break
            start = self._before(start)
        return seen

    def _read(self, at: int) -> tuple[int, int]:
        """The code of the character there, or -1, and the place after it."""
        code = self._data[at] if 0 <= at < len(self._data) else -1
        if code < 0x80 or not self._is_text:
            return code, at + 1
        end = at + 2 + (code >= 0xE0) + (code >= 0xF0)
        return ord(self._data[at:end].decode()), end

    def _before(self, at: int) -> int:
        at -= 1
        while at > 0 and self._is_text and self._data[at] & 0xC0 == 0x80:
            at -= 1
        return at

    def _is_in(self, members: Any, code: int) -> bool:
        if code < 0:
            return False
        is_negated, ranges, classes = members
        twin = _other_case(code) if self._flags & IGNORECASE else code
        for low, high in ranges:
            if low <= code <= high or low <= twin <= high:
                return not is_negated
        for letter in classes:
            if self._is_of(letter.lower(), code) == letter.islower():
                return not is_negated
        return bool(is_negated)

    def _is_of(self, letter: str, code: int) -> bool:
        is_wide = code >= 0x80 and not self._flags & ASCII
        if letter == "s":
            return code == 32 or 9 <= code <= 13 or (is_wide and code in (0xA0, 0x202F, 0x3000))
        if letter == "d" or code < 0x41:
            return 0x30 <= code <= 0x39
        if is_wide:  # Roughly: the alphabets, and the scripts of East Asia.
            return (0xC0 <= code < 0x2000 and code not in (0xD7, 0xF7)) or 0x3040 <= code < 0xD800
        return code == 0x5F or 0x61 <= code | 0x20 <= 0x7A

    def _is_at(self, kind: str, at: int) -> bool:
        before, after = self._read(self._before(at))[0], self._read(at)[0]
        if kind in "bB":
            return (self._is_of("w", before) != self._is_of("w", after)) == (kind == "b")
        if kind in "AZ":
            return (before if kind == "A" else after) < 0
        is_edge = self._flags & MULTILINE or (kind == "$" and at == len(self._data) - 1)
        return (before if kind == "^" else after) in ((-1, 10) if is_edge else (-1,))


def _other_case(code: int) -> int:
    """Of a basic Latin, Western, Greek or Cyrillic letter."""
    for first, last in ((0x41, 0x5A), (0xC0, 0xDE), (0x391, 0x3A9), (0x410, 0x42F)):
        if first <= code <= last:
            return code + 32
        if first <= code - 32 <= last:
            return code - 32
    return code
