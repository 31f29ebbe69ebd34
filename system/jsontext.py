"""JSON that crosses the device's edge, where MicroPython's own module needs help."""

import json
from typing import Any

MAX_DEPTH = 32  # Code that walks a value recurses, and the device's stack is small.
_REPLACEMENT = b"\xef\xbf\xbd"
# A character's first byte, the range of second bytes that spoils it, and how many bytes follow.
_FORBIDDEN = (
    (b"\xc0", 0x80, 0xBF, 1),
    (b"\xc1", 0x80, 0xBF, 1),
    (b"\xe0", 0x80, 0x9F, 2),
    (b"\xed", 0xA0, 0xBF, 2),
    (b"\xf0", 0x80, 0x8F, 3),
    (b"\xf4", 0x90, 0xBF, 3),
    (b"\xf5", 0x80, 0xBF, 3),
    (b"\xf6", 0x80, 0xBF, 3),
    (b"\xf7", 0x80, 0xBF, 3),
)


def loads(data: bytes | str) -> Any:
    """Parses text from outside into values that are safe to walk, store and send on."""
    try:
        data = strict_utf8(data if isinstance(data, str) else data.decode())
    except UnicodeError:
        raise ValueError("it is not UTF-8")
    if b"\\ud" in data or b"\\uD" in data:
        data = _mend_escaped_surrogates(data)
    try:
        # MicroPython accepts a value that lacks its last bracket. That one would swallow the mark.
        value, mark = json.loads(b"[" + data + b",0]")
    except ValueError:
        mark = None
    if mark != 0:
        raise ValueError("it is not valid JSON")
    if data.count(b"{") + data.count(b"[") > MAX_DEPTH:
        _check_depth(value)
    return value


def dumps(value: object) -> str:
    """Compact, with sorted keys, so that equal values give equal bytes."""
    return strict_utf8(_written(value)).decode()


def _written(value: object) -> str:
    if isinstance(value, (str, int, bool)) or value is None:
        return json.dumps(value)
    if isinstance(value, dict):
        return "{" + ",".join([_member(key, value[key]) for key in sorted(value, key=str)]) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ",".join([_written(item) for item in value]) + "]"
    if isinstance(value, float) and value - value == 0:  # Neither NaN nor infinite.
        return json.dumps(value)
    if isinstance(value, float) and value == value:  # As `loads` reads a number past 3.4e38.
        return "3.4e38" if value > 0 else "-3.4e38"
    raise ValueError(f"JSON cannot hold this {type(value).__name__}")


def _member(key: object, value: object) -> str:
    return json.dumps(str(key)) + ":" + _written(value)


def _check_depth(value: object) -> None:
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        containers = [item for item in level if isinstance(item, (dict, list))]
        if not containers:
            return
        level = []
        for container in containers:
            level.extend(container.values() if isinstance(container, dict) else container)
    raise ValueError(f"it is nested more than {MAX_DEPTH} levels deep")


def _mend_escaped_surrogates(data: bytes) -> bytes:
    """MicroPython would turn each half of an escaped pair into three bytes of invalid UTF-8."""
    pieces = []
    copied = 0
    at = data.find(b"\\")
    while at >= 0:
        high = _surrogate_at(data, at)
        if high:
            low = _surrogate_at(data, at + 6)
            pieces.append(data[copied:at])
            if high < 0xDC00 <= low:
                pieces.append(chr(0x10000 + ((high & 0x3FF) << 10) + (low & 0x3FF)).encode())
                copied = at + 12
            else:
                pieces.append(_REPLACEMENT)
                copied = at + 6
        at = data.find(b"\\", max(copied, at + 2))
    pieces.append(data[copied:])
    return b"".join(pieces)


def _surrogate_at(data: bytes, at: int) -> int:
    """The value of the escape at `at` if it is half of a pair, else 0."""
    if data[at : at + 3] not in (b"\\ud", b"\\uD"):
        return 0
    code = int(data[at + 2 : at + 6], 16)
    return code if code >= 0xD800 else 0


def strict_utf8(text: str) -> bytes:
    """MicroPython accepts surrogates, overlong forms and codes past Unicode. No service does."""
    data = text.encode()
    if len(data) == len(text):
        return data
    for lead, low, high, rest in _FORBIDDEN:
        if lead in data:
            first, *parts = data.split(lead)
            data = first + b"".join(
                [_REPLACEMENT + p[rest:] if low <= p[0] <= high else lead + p for p in parts]
            )
    return data
