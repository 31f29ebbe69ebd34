"""Text beyond ASCII: reading it, cutting it by its size in UTF-8, and its case."""

from typing import Iterator

from case_folds import FOLDS

ELLIPSIS = "…"
_MAX_DIGITS = 20
REPLACEMENT = b"\xef\xbf\xbd"  # U+FFFD
_BLOCK_BYTES = 256
_LATIN_1 = "aaaaaaaceeeeiiiidnooooo ouuuuyty"  # U+00E0 to U+00FF, without their accents.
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


def boundary(data: bytes, end: int) -> int:
    """The last offset at or before `end` where a character starts."""
    if end >= len(data):
        return len(data)
    while end > 0 and data[end] & 0xC0 == 0x80:
        end -= 1
    return end


def clip(text: str, max_bytes: int, mark: str = ELLIPSIS) -> str:
    """`text` if it fits in `max_bytes`, else as much as fits with `mark` at its end."""
    data = text.encode()
    if len(data) <= max_bytes:
        return text
    return data[: boundary(data, max(0, max_bytes - len(mark.encode())))].decode() + mark


def pieces(whole: str, max_bytes: int) -> Iterator[str]:
    """Joined, they give `whole` again. Each ends at a paragraph, line or word if one is near."""
    data = whole.encode()
    start = 0
    while start < len(data):
        end = boundary(data, start + max_bytes)
        if end < len(data):
            for gap in (b"\n\n", b"\n", b" "):
                found = data.rfind(gap, start + max_bytes // 2, end)
                if found >= 0:
                    end = found + len(gap)
                    break
        yield data[start:end].decode()
        start = end


def is_number(text: str) -> bool:
    """Whether it is digits, and few enough: `int` of thousands would hold up the device."""
    return text.isdigit() and len(text) <= _MAX_DIGITS


def one_line(text: str, max_bytes: int) -> str:
    """A short label made from any text."""
    return clip(" ".join(clip(text.strip(), 4 * max_bytes).split()), max_bytes)


def strict_utf8(text: str) -> bytes:
    """MicroPython accepts surrogates, overlong forms and codes past Unicode. No service does."""
    data = text.encode()
    if len(data) == len(text):
        return data
    if len(data) <= _BLOCK_BYTES:
        return _without_forbidden(data)
    blocks, start, copied = [], 0, 0
    while start < len(data):
        end = boundary(data, start + _BLOCK_BYTES)
        block = data[start:end]
        if (mended := _without_forbidden(block)) != block:  # Keeping each would break up the heap.
            blocks += [data[copied:start], mended]
            copied = end
        start = end
    return b"".join(blocks + [data[copied:]]) if blocks else data


def _without_forbidden(data: bytes) -> bytes:
    for lead, low, high, rest in _FORBIDDEN:
        if lead in data:
            first, *parts = data.split(lead)
            data = first + b"".join(
                [REPLACEMENT + p[rest:] if low <= p[0] <= high else lead + p for p in parts]
            )
    return data


def decode(data: bytes) -> str:
    """With U+FFFD for each byte that is not UTF-8. MicroPython's own can only refuse them all."""
    try:
        return strict_utf8(data.decode()).decode()
    except UnicodeError:
        pass
    blocks, start = [], 0
    while start < len(data):
        block = data[start : start + _BLOCK_BYTES + 1]
        block = block[: boundary(block, _BLOCK_BYTES) or _BLOCK_BYTES]
        blocks.append(_decoded(block) or _mended(block))
        start += len(block)
    return strict_utf8("".join(blocks)).decode()


def _decoded(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeError:
        return ""


def _mended(data: bytes) -> str:
    characters, at = [], 0
    while at < len(data):
        lead = data[at]
        size = 1 if lead < 0xC0 else 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
        character = _decoded(data[at : at + size])
        characters.append(character or REPLACEMENT.decode())
        at += size if character else 1
    return "".join(characters)


def lower(text: str) -> str:
    """Folds case in every alphabet, for comparing. MicroPython's own `lower` knows only ASCII."""
    text = text.lower()
    if len(text) == len(text.encode()):
        return text
    # Chinese and Japanese have no case.
    return "".join(
        [each if each < "\x80" or "\u2e00" <= each < "\ua640" else _folded(each) for each in text]
    )


def unaccented(letter: str) -> str:
    """Of the small letters of Latin-1. An accent that stands by itself gives nothing."""
    code = ord(letter)
    return (
        _LATIN_1[code - 0xE0] if 0xE0 <= code < 0x100 else "" if 0x300 <= code < 0x370 else letter
    )


def _folded(letter: str) -> str:
    bucket, key = FOLDS[ord(letter) % len(FOLDS)], b" " + letter.encode()
    at = bucket.find(key)
    return letter if at < 0 else bucket[at + len(key) : bucket.find(b" ", at + 1)].decode()
