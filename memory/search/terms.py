"""Turns text into the terms that a search compares."""

from memory.search.english import is_stop_word, stem
from system.text import lower, unaccented

MAX_WORD_LETTERS = 40
_MAX_SPEAKER_CHARACTERS = 32
_MAX_SPEAKER_WORDS = 3
_PUNCTUATION = "!\"'()*,-.:;?[]_`"
_STOP_CHARACTERS = "的了是我你您他她它们在和与也都就吗呢吧啊呀么什这那哪个有不很请把被一怎谁"


def terms(text: str) -> list[str]:
    """In order, with repeats.

    Chinese and Japanese have no spaces, so each character is a term, and each pair is one too.
    """
    found: list[str] = []
    for piece in text.lower().split():
        word = piece.strip(_PUNCTUATION)
        if word.isalpha() and len(word) == len(word.encode()):
            _add_word(found, word)
        else:
            _add_mixed(found, lower(word))
    return found


def speaker_of(text: str) -> str:
    """The short label before a colon, as in a transcript's "Ann: hello" or "Car: blue"."""
    start = text[:_MAX_SPEAKER_CHARACTERS].replace("：", ": ")
    label, colon, _ = start.partition(": ")
    return label if colon and len(label.split()) <= _MAX_SPEAKER_WORDS else ""


def _add_word(found: list[str], word: str) -> None:
    if word and not is_stop_word(word):
        found.append(stem(word[:MAX_WORD_LETTERS]))


def _add_mixed(found: list[str], piece: str) -> None:
    word = previous = ""
    for character in piece:
        code = ord(character)
        if letter := _letter(code):
            word = word + letter if len(word) < MAX_WORD_LETTERS else word
            previous = ""
            continue
        _add_word(found, word)
        word = ""
        if not _is_unspaced(code):
            previous = ""
            continue
        is_stop = character in _STOP_CHARACTERS
        if not is_stop:
            found.append(character)
        if previous and not (is_stop and previous in _STOP_CHARACTERS):
            found.append(previous + character)
        previous = character
    _add_word(found, word)


def _letter(code: int) -> str:
    """The plain form of a folded letter, or nothing if it is no part of a spaced word."""
    if 0xFF01 <= code <= 0xFF5E:  # Full-width ASCII.
        code -= 0xFEE0
    if code < 0xE0:
        letter = chr(code) if code < 0x80 else ""
        return letter if letter.isalpha() or letter.isdigit() else ""
    if code < 0x100:
        return unaccented(chr(code)).strip()
    # Between these lie symbols, punctuation, emoji and the unspaced scripts.
    is_letter = (
        code < 0x2000
        or 0x2C00 <= code < 0x2E00
        or 0xA000 <= code < 0xAC00
        or 0x10000 <= code < 0x1F000
    )
    return chr(code) if is_letter and not _is_unspaced(code) else ""


def _is_unspaced(code: int) -> bool:
    """Kana and Han, Hangul (whose particles join the word), Thai, and the rarer Han."""
    return (
        0x3041 <= code <= 0x9FFF
        or 0xAC00 <= code <= 0xD7A3
        or 0xE01 <= code <= 0xE5B
        or 0x20000 <= code <= 0x323AF
    )
