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


def unmarked(text: str) -> str:
    return text.replace(MARK, "")


def below(reply: str, receipts: Receipts, is_always: bool) -> str:
    """The reply with its receipts. Unless `is_always`, small talk is spared the caveat."""
    listed = receipts.listed()
    lines = ["⚠️ " * (each["kind"] == WARNING) + each["text"] for each in listed]
    if receipts.caveat and (is_always or needs_caveat(reply, receipts)):
        lines.append(receipts.caveat)
    marked = "\n".join([f"{MARK} {unmarked(line)}" for line in lines])
    return unmarked(reply) + (marked and "\n\n" + marked)


def needs_caveat(reply: str, receipts: Receipts) -> bool:
    """Whether the turn tried to act, or the reply may name a time or copy a receipt."""
    if receipts.has_failure or receipts.listed() or MARK in reply:
        return True
    if len(reply.encode()) <= _SHORT_BYTES:
        return any(0 <= ord(each) - zero <= 9 for each in set(reply) for zero in _ZEROS)
    return any(f"{digit}:{tens}" in reply for digit in range(10) for tens in range(6))
