"""Text beyond ASCII: cutting it by its size in UTF-8, never inside a character, and its case."""

ELLIPSIS = "…"
_MAX_DIGITS = 20

# Runs of capitals: the first, the last, the step between them, and how far on the small letter is.
_CAPITALS = (
    (0xC0, 0xD6, 1, 0x20),
    (0xD8, 0xDE, 1, 0x20),
    (0x100, 0x12E, 2, 1),
    (0x132, 0x136, 2, 1),
    (0x139, 0x147, 2, 1),
    (0x14A, 0x176, 2, 1),
    (0x179, 0x17D, 2, 1),
    (0x218, 0x21A, 2, 1),
    (0x386, 0x386, 1, 0x26),
    (0x388, 0x38A, 1, 0x25),
    (0x38C, 0x38C, 1, 0x40),
    (0x38E, 0x38F, 1, 0x3F),
    (0x391, 0x3AB, 1, 0x20),
    (0x400, 0x40F, 1, 0x50),
    (0x410, 0x42F, 1, 0x20),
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


def is_number(text: str) -> bool:
    """Whether it is digits, and few enough: `int` of thousands would hold up the device."""
    return text.isdigit() and len(text) <= _MAX_DIGITS


def one_line(text: str, max_bytes: int) -> str:
    """A short label made from any text."""
    return clip(" ".join(clip(text.strip(), 4 * max_bytes).split()), max_bytes)


def lower(text: str) -> str:
    """For European Latin, Greek and Cyrillic. MicroPython's own `lower` knows only ASCII."""
    text = text.lower()
    return text if len(text) == len(text.encode()) else "".join([_small(each) for each in text])


def _small(letter: str) -> str:
    code = ord(letter)
    if _CAPITALS[0][0] <= code <= _CAPITALS[-1][1]:
        for first, last, step, distance in _CAPITALS:
            if first <= code <= last and (code - first) % step == 0:
                return chr(code + distance)
    return letter
