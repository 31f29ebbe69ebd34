"""MicroPython's `json`, with Python's keywords, and for any file."""

import ujson

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

JSONDecodeError = ValueError


def loads(text: Any) -> Any:
    """MicroPython's takes `[1, 2` for whole. Here an open bracket would swallow what follows."""
    found = ujson.loads("[%s,0]" % (text if isinstance(text, str) else str(text, "utf-8")))
    if len(found) != 2 or found[1] != 0:
        raise ValueError("syntax error in JSON")
    return found[0]


def load(file: Any) -> Any:
    return loads(file.read())


def dump(value: Any, file: Any, **options: Any) -> None:
    file.write(dumps(value, **options))


def dumps(value: Any, **options: Any) -> str:
    """Unlike Python, it leaves what is not ASCII as it is, unless `ensure_ascii` is given."""
    if not options:
        return ujson.dumps(value)
    text = _written(value, options, "\n")
    if options.get("ensure_ascii") and not text.isascii():
        return "".join([_ascii(ord(each)) for each in text])
    return text


def _written(value: Any, options: dict[str, Any], margin: str) -> str:
    if value is None or isinstance(value, (str, int, float, bool)):
        return ujson.dumps(value)
    if not isinstance(value, (dict, list, tuple)):
        if not options.get("default"):
            raise TypeError(f"Object of type {type(value).__name__} is not JSON serializable")
        return _written(options["default"](value), options, margin)
    indent = options.get("indent")
    comma, colon = options.get("separators") or (", " if indent is None else ",", ": ")
    if indent is None:
        inner = margin = ""
    else:
        inner = margin + (indent if isinstance(indent, str) else " " * indent)
    if isinstance(value, dict):
        keys = sorted(value) if options.get("sort_keys") else value
        parts = [_key(key) + colon + _written(value[key], options, inner) for key in keys]
    else:
        parts = [_written(item, options, inner) for item in value]
    body = inner + (comma + inner).join(parts) + margin if parts else ""
    return "{" + body + "}" if isinstance(value, dict) else "[" + body + "]"


def _key(key: Any) -> str:
    return ujson.dumps(key if isinstance(key, str) else ujson.dumps(key))


def _ascii(code: int) -> str:
    if code > 0xFFFF:
        return _ascii(0xD7C0 + (code >> 10)) + _ascii(0xDC00 + (code & 0x3FF))
    return chr(code) if code < 128 else f"\\u{code:04x}"
