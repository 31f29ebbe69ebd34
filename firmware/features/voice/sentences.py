"""Turns a reply, as it streams in, into sentences that are worth saying aloud."""

import re

from firmware.features.voice.symbols import spelled_out
from system import text

MAX_SENTENCE_BYTES = 400  # A longer one is broken at a space.

_STOP = re.compile(b"\n|[.!?][\"')*_]*[ \t]|" + "。|！|？".encode())
_ABBREVIATIONS = b" approx ca cf dr e.g excl fig i.e incl mr mrs ms mt prof st vs "
# These may also end a sentence, so the next word decides.
_MAY_END = b" a.m aug dec etc feb hr hrs jan lb lbs max min no nov oct oz p.m sec sept tbsp tsp "
_FENCES = ("```", "~~~")
_MARKUP = "*`~#>|[]"
_FIRST_SYMBOL, _LAST_SYMBOL, _FIRST_EMOJI = "\u2190", "\u2bff", "\U0001f000"


class Sentences:
    """A growing text. It is cut up only as sentences are taken, at the pace of speech."""

    def __init__(self) -> None:
        self._unread = b""
        self._is_in_code = False
        self._is_at_line_start = True

    def add(self, piece: str) -> None:
        self._unread += piece.encode()

    def take(self, is_ended: bool) -> str | None:
        """The next one, or None until more is added. With `is_ended`, the last needs no stop."""
        while end := self._next_end(is_ended):
            raw, self._unread = self._unread[:end].decode(), self._unread[end:]
            starts_line = self._is_at_line_start
            self._is_at_line_start = raw.endswith("\n")
            if starts_line and raw.lstrip()[:3] in _FENCES:
                self._is_in_code = not self._is_in_code
            elif not self._is_in_code and (words := _speakable(raw)):
                return words
        return None

    def _next_end(self, is_ended: bool) -> int:
        window = self._unread[:MAX_SENTENCE_BYTES]
        start = 0
        while found := _STOP.search(window[start:]):
            at = window.find(found.group(0), start)
            start = at + len(found.group(0))
            if window[at] != 0x2E or _is_full_stop(window[:at], window[start : start + 1]):
                return start
        if len(self._unread) > MAX_SENTENCE_BYTES:
            return window.rfind(b" ") + 1 or text.boundary(self._unread, MAX_SENTENCE_BYTES)
        return len(window) if is_ended else 0


def _is_full_stop(before: bytes, following: bytes) -> bool:
    """Not after an abbreviation, a list's number or an initial."""
    word = before[before.rfind(b" ") + 1 :].lstrip(b"(*")
    listed = b" " + word.lower() + b" "
    if listed in _MAY_END:
        return bool(following) and not (following.islower() or following.isdigit())
    is_initial = len(word) == 1 and word.isupper()
    return not (is_initial or before.strip().isdigit() or listed in _ABBREVIATIONS)


def _speakable(raw: str) -> str:
    """Without Markdown's marks, addresses and emoji. Empty if no word is left."""
    words: list[str] = []
    for word in spelled_out(raw.replace("](", "] (").split()):
        if "://" not in word:
            word = "".join([c for c in word.strip("_") if c not in _MARKUP and not _is_picture(c)])
            if word.strip("-:") and (words or word != "+"):
                words.append(word)
    sentence = " ".join(words)
    return sentence if any(_is_letter(c) for c in sentence) else ""


def _is_picture(character: str) -> bool:
    is_joiner = character in ("\u200d", "\ufe0f")
    return is_joiner or _FIRST_SYMBOL <= character <= _LAST_SYMBOL or character >= _FIRST_EMOJI


def _is_letter(character: str) -> bool:
    """MicroPython's `isalpha` knows only ASCII."""
    is_mark = "\u2000" <= character < "\u3040" or "\uff00" <= character < "\uff21"
    return character.isalpha() or character.isdigit() or (character >= "À" and not is_mark)
