"""Line breaks where LVGL's own would mislead: within a number, and in code."""

from ui import glyphs, theme

_BREAKS_AFTER = ",.;:-_)]}"  # As LVGL does, even within a word.
_FIRST_WIDE = "\u2e80"  # From here on, a line may end after any character.
_CONTINUED = "  ↳ "


def width(text: str, font: str) -> int:
    return glyphs.width(text, theme.font(font))


def widest_word(text: str, font: str) -> int:
    if text and max(text) >= _FIRST_WIDE:
        text = "".join([each if each < _FIRST_WIDE else " " for each in text])
    return width("\n".join(text.split()), font)


def at_spaces(text: str, font: str, room: int) -> str:
    """The same length, with a line break for each space that needs to be one."""
    if width(text, font) <= room or not any(_is_fragile(word) for word in text.split()):
        return text
    lines = []
    for paragraph in text.split("\n"):
        words = paragraph.split(" ")
        lines.append(words[0])
        for word in words[1:]:
            if width(lines[-1] + " " + word, font) > room:
                lines.append(word)
            else:
                lines[-1] += " " + word
    return "\n".join(lines)


def code(listing: str, room: int) -> str:
    """A long line goes on under its own indent, behind an arrow."""
    columns = max(room // width("m", "mono"), 4 * len(_CONTINUED))
    lines = []
    for line in listing.split("\n"):
        end = _fitting(line, columns)
        indent = min(len(line) - len(line.lstrip(" ")), columns // 2)
        lead = " " * indent + _CONTINUED
        while end < len(line):
            space = line.rfind(" ", (len(lead) + end) // 2, end)
            end = end if space < 0 else space + 1
            lines.append(line[:end].rstrip())
            line = lead + line[end:]
            end = max(_fitting(line, columns), len(lead) + 1)
        lines.append(line)
    return "\n".join(lines)


def _fitting(line: str, columns: int) -> int:
    """How many of its characters fit. One from another font may take two columns."""
    start = line[:columns]
    if len(start.encode()) == len(start):
        return len(start)
    for count, character in enumerate(start):
        columns -= 1 if character < "\u0180" else 2
        if columns < 0:
            return count
    return len(start)


def _is_fragile(word: str) -> bool:
    inner = word.rstrip(_BREAKS_AFTER)
    return any(mark in inner for mark in _BREAKS_AFTER)
