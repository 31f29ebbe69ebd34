"""Reads iCalendar text (RFC 5545) in pieces of any size, and keeps only what the device uses."""

from typing import TYPE_CHECKING, Iterator

from system import text
from system.errors import Failure

if TYPE_CHECKING:
    Property = tuple[bytes, bytes]  # Its parameters and its value.

MAX_LINE_BYTES = 32 * 1024  # The rest of a longer one, such as an attachment, is passed over.
MAX_COMPONENT_BYTES = 96 * 1024
_MAX_DEPTH = 8
_LINE_COST = 32
_TEXT_BYTES = 1024
_TEXTS = (b"SUMMARY", b"LOCATION", b"DESCRIPTION")
_KEPT = set(
    b"BEGIN END UID SEQUENCE STATUS SUMMARY LOCATION DESCRIPTION DTSTART DTEND DURATION RRULE "
    b"RDATE EXDATE RECURRENCE-ID ACTION TRIGGER TZID TZOFFSETFROM TZOFFSETTO X-WR-TIMEZONE".split()
)


class Component:
    """What stands between a BEGIN and its END."""

    def __init__(self, kind: bytes) -> None:
        self.kind = kind
        self.properties: dict[bytes, list[Property]] = {}
        self.parts: list[Component] = []
        self.is_whole = True  # Not if it was too large to keep.

    def all(self, name: bytes) -> list[Property]:
        return self.properties.get(name, [])

    def value(self, name: bytes) -> bytes:
        found = self.properties.get(name)
        return found[0][1] if found else b""

    def words(self, name: bytes, max_bytes: int) -> str:
        """A text without its escapes, on one line."""
        data = self.value(name)
        if b"\\" in data:
            data = b"\\".join([_unescaped(part) for part in data.split(b"\\\\")])
        return text.one_line(text.decode(data.replace(b"\0", b"")), max_bytes) if data else ""


class Reader:
    """Gives each component of the calendar, such as an event, once it has ended."""

    def __init__(self) -> None:
        self.calendar = Component(b"VCALENDAR")  # Its own properties.
        self._open: list[Component] = []
        self._held = b""  # The last line, which may go on.
        self._size = 0
        self._has_begun = False

    def feed(self, piece: bytes) -> Iterator[Component]:
        """`piece` is empty at the end. Raises Failure for what is not a whole calendar."""
        # A fold may split a character, so it is undone on bytes. Empty lines mean nothing.
        data = self._held + (piece or b"\n").replace(b"\r", b"\n")
        while b"\n\n" in data:
            data = data.replace(b"\n\n", b"\n")
        lines = data.replace(b"\n ", b"").replace(b"\n\t", b"").split(b"\n")
        self._held = lines.pop()[: MAX_LINE_BYTES + 1]
        if piece and lines and not self._held:
            self._held = lines.pop()[: MAX_LINE_BYTES + 1] + b"\n"
        for line in lines:
            colon = line.find(b":")
            name = line[:colon].partition(b";")[0].upper()
            if not self._has_begun:
                self._begin(line)
            elif colon > 0 and name in _KEPT and (ended := self._take(name, line, colon)):
                yield ended
        if not piece and not self._has_begun:
            raise _no_calendar()
        if not piece and self._open:
            raise Failure("bad_calendar", "The calendar breaks off before its end.")

    def _begin(self, line: bytes) -> None:
        line = line.lstrip(b"\xef\xbb\xbf \t").rstrip()
        if line.upper() == b"BEGIN:VCALENDAR":
            self._has_begun, self._open = True, [self.calendar]
        elif line:
            raise _no_calendar()

    def _take(self, name: bytes, line: bytes, colon: int) -> Component | None:
        while line.count(b'"', 0, colon) % 2:  # A quoted parameter may hold a colon.
            if (colon := line.find(b":", colon + 1)) < 0:
                return None
        value, opened = line[colon + 1 :].strip(), self._open
        if name == b"END":
            return self._end(value.upper())
        if len(opened) < 2 and name == b"BEGIN":
            self._size = 0
        value = value[: text.boundary(value, _TEXT_BYTES)] if name in _TEXTS else value
        self._size += _LINE_COST + colon + len(value)
        has_room = self._size <= MAX_COMPONENT_BYTES and len(line) <= MAX_LINE_BYTES
        if len(opened) > 1 and not has_room and name not in _TEXTS:
            opened[1].is_whole = False
        if name == b"BEGIN" and len(opened) < _MAX_DEPTH:
            part = Component(value.upper()) if opened else self.calendar
            if len(opened) > 1 and has_room:
                opened[-1].parts.append(part)
            opened.append(part)
        elif len(opened) == 1:
            self.calendar.properties[name] = [(b"", value)]
        elif opened and self._size <= MAX_COMPONENT_BYTES:
            opened[-1].properties.setdefault(name, []).append((line[len(name) : colon], value))
        return None

    def _end(self, kind: bytes) -> Component | None:
        if not self._open or self._open[-1].kind != kind:
            raise Failure("bad_calendar", "The calendar is damaged: an END has no BEGIN.")
        ended = self._open.pop()
        return ended if len(self._open) == 1 else None


def parameter(parameters: bytes, name: bytes) -> bytes:
    start = parameters.upper().find(b";" + name + b"=")
    if start < 0:
        return b""
    rest = parameters[start + len(name) + 2 :]
    return rest[1:].partition(b'"')[0] if rest.startswith(b'"') else rest.partition(b";")[0]


def duration_s(value: str) -> int:
    """From such as -P1DT2H30M. Raises ValueError."""
    units = {"W": 604_800, "D": 86_400, "H": 3600, "M": 60, "S": 1}
    body, total, digits = value.lstrip("+-"), 0, ""
    if not body.startswith("P") or len(body) > 24:
        raise ValueError
    for each in body[1:].replace("T", ""):
        if each in units:
            total, digits = total + int(digits) * units[each], ""
        else:
            digits += each
    if digits:
        raise ValueError
    return -total if value.startswith("-") else total


def _unescaped(data: bytes) -> bytes:
    for escape, meant in ((b"\\n", b" "), (b"\\N", b" "), (b"\\,", b","), (b"\\;", b";")):
        data = data.replace(escape, meant)
    return data


def _no_calendar() -> Failure:
    advice = "Use the calendar's iCal (.ics) address, and not that of its web page."
    return Failure("not_a_calendar", "That is not a calendar.", advice)
