"""Receipts where there is only text. Each is a line with a mark that no other text can bear."""

from typing import TYPE_CHECKING

from agent.receipts import WARNING

if TYPE_CHECKING:
    from agent.receipts import Receipts

MARK = "🧾"
_SHORT_BYTES = 300
# The zero of each set of digits in wide use: ASCII, Arabic, Persian, Devanagari, Bengali, Thai,
# and full width.
_ZEROS = (0x30, 0x660, 0x6F0, 0x966, 0x9E6, 0xE50, 0xFF10)
_DIGITS = {zero + digit for zero in _ZEROS for digit in range(10)}


def unmarked(text: str) -> str:
    return text.replace(MARK, "")


def marked(receipts: Receipts) -> str:
    lines = ["⚠️ " * (each["kind"] == WARNING) + each["text"] for each in receipts.listed()]
    return "\n".join([f"{MARK} {unmarked(line)}" for line in lines + [receipts.caveat] if line])


def is_small_talk(reply: str, receipts: Receipts) -> bool:
    """Whether the turn did not try to act, and the reply neither names a time nor has the mark."""
    if receipts.has_failure or receipts.listed() or MARK in reply:
        return False
    parts = reply.encode().split(b":")
    if any(parts[n][-1:].isdigit() and b"0" <= end[:1] <= b"5" for n, end in enumerate(parts[1:])):
        return False
    return len(reply.encode()) > _SHORT_BYTES or not _has_small_number(reply)


def _has_small_number(reply: str) -> bool:
    """One or two digits, as an hour or a delay has, that do not number a list."""
    shape = "\n" + "".join([_shape_of(character) for character in reply])
    numbers = shape.replace("\n0.", " ").replace("\n00.", " ").replace("\n", " ")
    return any(number in ("0", "00") for number in numbers.replace(".", " ").split())


def _shape_of(character: str) -> str:
    if ord(character) in _DIGITS:
        return "0"
    return character if character in "\n." else " "
