"""Of Python's `urllib.parse`, what builds an address."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def quote(text: Any, safe: str = "/") -> str:
    def written(byte: int) -> str:
        mark = chr(byte)
        is_plain = byte < 128 and (mark.isalpha() or mark.isdigit() or mark in "_.-~" + safe)
        return mark if is_plain else f"%{byte:02X}"

    return "".join(map(written, text.encode() if isinstance(text, str) else text))


def quote_plus(text: Any, safe: str = "") -> str:
    return quote(text, safe + " ").replace(" ", "+")


def urlencode(query: Any) -> str:
    pairs = query.items() if isinstance(query, dict) else query
    return "&".join([f"{quote_plus(str(key))}={quote_plus(str(value))}" for key, value in pairs])
