"""A note as a list. An item is a line: plain, or after a bullet, a number or a box to tick."""

import re

from system import text
from system.errors import Failure
from system.pacing import Pacer

# Indent, bullet or number, and box.
_START = re.compile(r"(\s*)([-*+]\s+|•\s+|\d+[.)]\s+|)(\[[ xX]?\]\s+|)")
_MAX_START = 40  # The matcher recurses at each letter.
_MAX_PLAIN_ITEM = 80  # A longer line with no bullet or box is shown as prose.
_MAX_CANDIDATES = 8


class Line:
    """`kind` is "item", "prose", "heading" or "blank". `text` has none of the line's marks."""

    def __init__(self, raw: str) -> None:
        start = _START.match(raw[:_MAX_START] + " ")
        assert start  # Each part may be empty.
        self.raw = raw
        self._indent, self._bullet, self._box = start.group(1), start.group(2), start.group(3)
        self.text = raw[len(start.group(0)) :].strip()
        self.is_ticked = "x" in self._box.lower()
        if not self.text.strip("-=*_ "):
            self.kind = "blank"
        elif self._bullet or self._box:
            self.kind = "item"
        elif self.text.startswith("#") and self.text.lstrip("#").startswith(" "):
            self.kind, self.text = "heading", self.text.lstrip("# ")
        else:
            self.kind = "item" if len(self.text) <= _MAX_PLAIN_ITEM else "prose"

    def tick(self, is_ticked: bool) -> None:
        if is_ticked != self.is_ticked:
            self.is_ticked = is_ticked
            self._bullet = self._bullet or ("" if self._box else "- ")
            self._box = "[x] " if is_ticked else "[ ] "
            self.raw = self._indent + self._bullet + self._box + self.text

    def followed_by(self, item: str) -> "Line":
        """The next item, in the style of this one."""
        bullet = self._bullet
        if number := bullet.rstrip(".) \t") if bullet[:1].isdigit() else "":
            bullet = str(int(number) + 1) + bullet[len(number) :]
        return Line(bullet + ("[ ] " if self._box else "") + item)


async def parse(note: str) -> list[Line]:
    lines, pacer = [], Pacer()
    for raw in note.split("\n"):
        lines.append(Line(raw))
        await pacer.rest()
    return lines


async def find(lines: list[Line], wanted: str, is_ticked: bool | None = None) -> Line:
    """The item that these words name. A whole item, in any letter case, wins over a part of one.

    Of several that are alike, it is the first that is not yet as `is_ticked` would have it.
    """
    wanted = Line(wanted).text
    key, pacer = _key(wanted), Pacer()
    if not key:
        raise Failure("bad_arguments", "`text` is empty. Give the item's words.")
    found: dict[str, list[Line]] = {}
    for line in lines:
        if line.kind in ("item", "prose") and key in (whole := _key(line.text)):
            found.setdefault(whole, []).append(line)
        await pacer.rest()
    if not found:
        raise Failure("no_match", "no item has that text. Read the note, and copy the item.")
    if key not in found and len(found) > 1:
        some = [alike[0].text for alike in list(found.values())[:_MAX_CANDIDATES]]
        names = ", ".join([f"“{text.one_line(each, 80)}”" for each in sorted(some)])
        raise Failure("ambiguous", f"it is in {len(found)} items: {names}. Give one's whole text.")
    alike = found.get(key) or found.popitem()[1]
    return min(alike, key=lambda line: (line.is_ticked == is_ticked, line.text != wanted))


def shown_at(lines: list[Line], at: int, item: str) -> Line:
    """The item that a page showed on that line. The note may have changed since."""
    places = [place for place, line in enumerate(lines) if line.text == item]
    if not places:
        raise Failure("changed", "That item has been changed or removed meanwhile.")
    return lines[min(places, key=lambda place: abs(place - at))]


def add(lines: list[Line], item: str) -> None:
    """Adds it in the list's own style. One that was ticked off is wanted again instead."""
    new = Line(" ".join(item.split()))
    if new.kind == "blank":
        raise Failure("bad_request", "Type the item first.")
    key = _key(new.text)
    for line in lines:
        if line.is_ticked and len(line.text) == len(new.text) and _key(line.text) == key:
            line.tick(False)
            return
    end = len(lines)
    while end and not lines[end - 1].raw.strip():
        end -= 1
    is_plain = new.raw == new.text
    lines.insert(end, lines[end - 1].followed_by(new.text) if end and is_plain else new)


def _key(item: str) -> str:
    return text.lower(" ".join(item.split()))
