"""Tool arguments that are safe to send back.

A service that parses a past call refuses the whole request, for ever, if its arguments are not
JSON. MicroPython's parser cannot tell: it ignores commas, colons and the kind of bracket.
"""

import re

from system import jsontext

MAX_VALUES = 4000  # In one call. Each is checked again in every later turn.

_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE](\+|-)?[0-9]+)?$")
_MAX_NUMBER_BYTES = 32
_MAX_ESCAPES = 4000  # With more, writing the text afresh takes less heap than checking each.
_WORDS = (b'"', b"true", b"false", b"null")
_MARKS = (b"{", b"}", b"[", b"]", b",", b":")


def valid_arguments(text: str) -> str:
    """`text` itself if it is a JSON object, else what can be read from it, else "{}"."""
    try:
        value = jsontext.loads(text, MAX_VALUES)
        if not isinstance(value, dict):
            return "{}"
        return text if _is_strict(text.encode()) else jsontext.dumps(value)
    except ValueError:
        return "{}"


def _is_strict(data: bytes) -> bool:
    """For text that the lax parser took. Works by the token, never by the byte."""
    if b"\\" in data:
        data = data.replace(b"\\\\", b"_")
        if data.count(b"\\") > _MAX_ESCAPES or not _has_valid_escapes(data):
            return False
        data = data.replace(b'\\"', b"_")
    outside = []
    for index, part in enumerate(data.split(b'"')):
        if index % 2 == 0:
            outside.append(part)
        elif part and min(part) < 0x20:
            return False
    skeleton = b' " '.join(outside)
    for mark in _MARKS:
        skeleton = skeleton.replace(mark, b" " + mark + b" ")
    return _follows_grammar(skeleton.split())


def _has_valid_escapes(data: bytes) -> bool:
    wants_low_surrogate = False
    for part in data.split(b"\\")[1:]:
        code = 0
        if part.startswith(b"u"):
            if len(part) < 5 or part[1:5].strip(b"0123456789abcdefABCDEF"):
                return False
            code = int(part[1:5], 16)
        elif part[:1] not in b'"/bfnrt':
            return False
        if wants_low_surrogate != (0xDC00 <= code <= 0xDFFF):
            return False
        wants_low_surrogate = 0xD800 <= code <= 0xDBFF
        if wants_low_surrogate and len(part) > 5:
            return False
    return not wants_low_surrogate


def _follows_grammar(tokens: list[bytes]) -> bool:
    closers: list[bytes] = []
    expected = "value"
    is_empty = False
    for token in tokens:
        if closers and token == closers[-1] and (is_empty or expected == "comma"):
            closers.pop()
            expected = "comma"
        elif expected == "comma" and token == b"," and closers:
            expected = "key" if closers[-1] == b"}" else "value"
        elif expected == "key" and token == b'"':
            expected = "colon"
        elif expected == "colon" and token == b":":
            expected = "value"
        elif expected == "value" and token in (b"{", b"["):
            closers.append(b"}" if token == b"{" else b"]")
            expected = "key" if token == b"{" else "value"
        elif expected == "value" and (token in _WORDS or _is_number(token)):
            expected = "comma"
        else:
            return False
        is_empty = token in (b"{", b"[")
    return not closers


def _is_number(token: bytes) -> bool:
    return len(token) <= _MAX_NUMBER_BYTES and _NUMBER.match(token.decode()) is not None
