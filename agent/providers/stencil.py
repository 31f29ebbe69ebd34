"""Reads a stream's commonest event without parsing it.

Token after token, a service sends the same JSON with one string changed. Parsing it costs about
ten times as much as checking that the bytes around that string are those of the event before.
"""

from typing import Callable

from system import jsontext


class Stencil:
    """The bytes around an event's string. `sink` is where a full parse put that string."""

    def __init__(self, before: bytes, after: bytes, sink: Callable[[str], None]) -> None:
        self._before = before  # Both include the string's quote.
        self._after = after
        self.sink = sink

    def read(self, event: bytes) -> str | None:
        """The string, if nothing else about the event differs."""
        start, end = len(self._before), len(event) - len(self._after)
        if end < start or not event.startswith(self._before) or not event.endswith(self._after):
            return None
        text = event[start:end]
        if b"\\" not in text and b"\xed" not in text:  # No escape, and no stray surrogate.
            return None if b'"' in text else text.decode()
        bare = jsontext.masked(text)
        if b'"' in bare or bare.endswith(b"\\"):
            return None
        piece: str = jsontext.loads(event[start - 1 : end + 1])
        return piece


def trace(event: bytes, field: str, piece: str, sink: Callable[[str], None]) -> Stencil | None:
    """The stencil of an event in which `field` held `piece`, if there is no doubt where."""
    key = ('"' + field + '":').encode()
    at = event.find(key)
    if at < 0 or event.rfind(key) != at:
        return None
    start = event.find(b'"', at + len(key)) + 1
    end = start + jsontext.masked(event[start:]).find(b'"')
    stencil = Stencil(event[:start], event[end:], sink)
    return stencil if stencil.read(event) == piece else None
