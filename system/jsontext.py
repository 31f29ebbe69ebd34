"""JSON that crosses the device's edge, where MicroPython's own module needs help."""

import json
from typing import Any, Iterator

from system.text import REPLACEMENT, boundary, strict_utf8

MAX_DEPTH = 32  # Code that walks a value recurses, and the device's stack is small.
MAX_VALUES = 20_000  # Keys count. Each takes up to 64 bytes of heap, however short its text.
# Strings and numbers take a time that grows with the square of their length.
MAX_STRING_BYTES = 256 * 1024
MAX_LONG_DIGITS = 4300  # In all the numbers that are longer than _SHORT_DIGITS, together.
_SHORT_DIGITS = 100
_BLOCK_BYTES = 4096  # Splitting more than this at once could take more heap than parsing it.


def loads(data: bytes | str, max_values: int = MAX_VALUES) -> Any:
    """Parses text from outside into values that are safe to walk, store and send on."""
    parsed: list[Any] = []
    for _ in loading(data, parsed, max_values):
        pass
    return parsed[0]


def loading(data: bytes | str, parsed: list[Any], max_values: int = MAX_VALUES) -> Iterator[None]:
    """As `loads`, in steps between which others may run. It adds the value to `parsed`."""
    try:
        data = strict_utf8(data if isinstance(data, str) else data.decode())
    except UnicodeError:
        raise ValueError("it is not UTF-8")
    if len(data) > min(max_values, MAX_LONG_DIGITS):
        yield from _check_size(data, max_values)
    if b"\\ud" in data or b"\\uD" in data:
        data = _mend_escaped_surrogates(data)
    try:
        # MicroPython accepts a value that lacks its last bracket. That one would swallow the mark.
        value, mark = json.loads(b"".join((b"[", data, b",0]")))
    except ValueError:
        mark = None
    if mark != 0:
        raise ValueError("it is not valid JSON")
    if data.count(b"{") + data.count(b"[") > MAX_DEPTH:
        yield
        _check_depth(value)
    parsed.append(value)


def dumps(value: object) -> str:
    """Compact, with sorted keys, so that equal values give equal bytes."""
    return strict_utf8(_written(value)).decode()


def masked(data: bytes) -> bytes:
    """The same length, but every quote that is left starts or ends a string."""
    return data.replace(b"\\\\", b"__").replace(b'\\"', b"__")


def shortened(data: bytes, max_string_bytes: int, mark: str) -> bytes:
    """The same text, but each longer string is cut and ends in `mark`. Nothing is parsed."""
    quotes = masked(data)
    pieces, copied, end = [], 0, -1
    while (start := quotes.find(b'"', end + 1)) >= 0 and (end := quotes.find(b'"', start + 1)) > 0:
        if end - start > max_string_bytes:
            cut = boundary(data, start + max_string_bytes)
            escape = data.find(b"\\", cut - len("\\u0000"), cut)
            pieces += [data[copied : cut if escape < 0 else escape].rstrip(b"\\"), mark.encode()]
            copied = end
    return b"".join(pieces + [data[copied:]])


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


def _check_size(data: bytes, max_values: int) -> Iterator[None]:
    """Counts before parsing, which cannot be stopped once it has begun."""
    values = long_digits = string_bytes = at = 0
    in_string = 0
    while at < len(data):
        block = masked(data[at : at + _BLOCK_BYTES])
        at += _BLOCK_BYTES + block.endswith(b"\\")
        parts = block.split(b'"')
        string_bytes += len(parts[0]) * in_string
        if string_bytes > MAX_STRING_BYTES:
            raise ValueError(f"it has a string of more than {MAX_STRING_BYTES} bytes")
        outside = b" ".join(parts[in_string::2])
        values += (len(parts) - in_string) // 2 + outside.count(b"[") + outside.count(b"{")
        in_string = (in_string + len(parts) - 1) % 2
        if len(parts) > 1:
            string_bytes = len(parts[-1]) * in_string
        for mark in (b"{", b"}", b"[", b"]", b",", b":"):
            outside = outside.replace(mark, b" ")
        lengths = list(map(len, outside.split()))
        values += len(lengths)
        if lengths and max(lengths) > _SHORT_DIGITS:
            long_digits += sum(length for length in lengths if length > _SHORT_DIGITS)
        if long_digits > MAX_LONG_DIGITS:
            raise ValueError(f"its long numbers have more than {MAX_LONG_DIGITS} digits")
        if values > max_values:
            raise ValueError(f"it has more than {max_values} values")
        yield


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
    escapes = data.replace(b"\\\\", b"__")
    at = escapes.find(b"\\u")
    while at >= 0:
        high = _surrogate_at(data, at)
        if high:
            low = _surrogate_at(data, at + 6)
            pieces.append(data[copied:at])
            if high < 0xDC00 <= low:
                pieces.append(chr(0x10000 + ((high & 0x3FF) << 10) + (low & 0x3FF)).encode())
                copied = at + 12
            else:
                pieces.append(REPLACEMENT)
                copied = at + 6
        at = escapes.find(b"\\u", max(copied, at + 2))
    pieces.append(data[copied:])
    return b"".join(pieces)


def _surrogate_at(data: bytes, at: int) -> int:
    """The value of the escape at `at` if it is half of a pair, else 0."""
    if data[at : at + 3] not in (b"\\ud", b"\\uD"):
        return 0
    code = int(data[at + 2 : at + 6], 16)
    return code if code >= 0xD800 else 0
