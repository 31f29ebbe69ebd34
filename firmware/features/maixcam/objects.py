"""Finds JSON objects in a stream that has nothing but optional white space between them."""

from typing import TYPE_CHECKING, Iterator

from system import jsontext

if TYPE_CHECKING:
    from system.shapes import JsonIn

MAX_OBJECT_BYTES = 8192
_OPEN, _CLOSE, _QUOTE, _ESCAPE = b'{}"\\'
_BLANK = tuple(b" \t\r\n")


class Splitter:
    """A reader of one such stream."""

    def __init__(self) -> None:
        self._pending = bytearray()
        self._depth = 0
        self._in_text = self._is_escaped = False

    def feed(self, data: bytes) -> Iterator[JsonIn]:
        """Raises ValueError, after which the stream is of no more use."""
        for byte in data:
            if not self._depth and byte != _OPEN:
                if byte in _BLANK:
                    continue
                raise ValueError("it is not a JSON object")
            if len(self._pending) == MAX_OBJECT_BYTES:
                raise ValueError(f"it is over {MAX_OBJECT_BYTES} bytes")
            self._pending.append(byte)
            if self._is_escaped:
                self._is_escaped = False
            elif byte == _QUOTE:
                self._in_text = not self._in_text
            elif self._in_text:
                self._is_escaped = byte == _ESCAPE
            elif byte == _OPEN:
                self._depth += 1
            elif byte == _CLOSE:
                self._depth -= 1
                if not self._depth:
                    whole, self._pending = bytes(self._pending), bytearray()
                    yield jsontext.loads(whole)
