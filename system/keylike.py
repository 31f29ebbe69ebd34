"""Finds what looks like a key or a token in text. `tabclaw backup` runs this file too."""

import re

MIN_CHARS = 16
MASK = "[hidden key]"

_RANDOM_CHARS = 20  # The least for one that only its randomness gives away.
_HEX_CHARS = 32
_MAX_CHARS = 2048
_ENOUGH_CHANGES = 7
_CUE_BYTES = 32
_DIGITS = b"0123456789"
_RUN_BYTES = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+/=.-"
_RUN = re.compile(b"[a-zA-Z0-9_+/=.-]" * MIN_CHARS)  # MicroPython's `re` has no counts.
_CUES = (b"key", b"token", b"secret", b"password", b"bearer", "密钥".encode(), "令牌".encode())
_PREFIXES = (
    b"sk-", b"sk_", b"rk_", b"ghp_", b"gho_", b"ghs_", b"ghu_", b"github_pat_", b"glpat-", b"xox",
    b"AKIA", b"AIza", b"eyJ", b"hf_", b"gsk_", b"xai-", b"tvly-",
)  # fmt: skip


def keys_in(text: str) -> list[str]:
    """In order, each once."""
    data, done = text.encode(), 0
    keys: list[str] = []
    rest = data
    while match := _RUN.search(rest):
        start = data.find(match.group(0), done)
        rest = data[start:].lstrip(_RUN_BYTES)
        done = len(data) - len(rest)
        key = _key_in(data[start:done], data[max(0, start - _CUE_BYTES) : start]).decode()
        if key and key not in keys:
            keys.append(key)
    return keys


def is_feed(address: str) -> bool:
    """Whether it looks like a calendar's, which is all that it takes to read that calendar."""
    address = address.lower()
    is_file = address.partition("?")[0].endswith(".ics") or address.endswith("?export")
    return address.startswith(("webcal://", "webcals://")) or ("://" in address and is_file)


def secrets_in(text: str) -> list[str]:
    """The keys, and the calendars' addresses."""
    words = [word.strip("<>()\"'.,;!") for word in text.split()] if "://" in text else []
    return keys_in(text) + [word for word in words if is_feed(word)]


def masked(text: str) -> str:
    for key in sorted(secrets_in(text), key=len, reverse=True):
        text = text.replace(key, MASK)
    return text


def _key_in(run: bytes, before: bytes) -> bytes:
    """`run` is a stretch of the characters that keys are made of."""
    run = run.strip(b".")
    start = run.rstrip(b"=").rfind(b"=") + 1  # NAME=value
    before, run = before + run[:start], run[start:]
    if not MIN_CHARS <= len(run) <= _MAX_CHARS:
        return b""
    if before.endswith(b":") and run.startswith(b"AA"):  # A Telegram bot's, after its number.
        number = before[len(before[:-1].rstrip(_DIGITS)) :]
        if len(number) > 1:
            return number + run
    if run.startswith(b"/") or 0 < run.find(b".") < run.find(b"/"):
        # A path's random parts are mostly the ids of pages and files.
        return b"".join([part for part in run.split(b"/") if _has_prefix(part)][:1])
    if _has_prefix(run):
        return run
    changes = _changes(run)
    if not changes or not _has_digit(run):
        return b""
    is_hex = len(run) >= _HEX_CHARS and not run.lower().strip(_DIGITS + b"abcdef-")
    is_random = len(run) >= _RANDOM_CHARS and changes >= min(len(run) / 4, _ENOUGH_CHANGES)
    return run if is_hex or is_random or _is_cued(before) else b""


def _is_cued(before: bytes) -> bool:
    return any(cue in before.lower() for cue in _CUES)


def _has_prefix(run: bytes) -> bool:
    is_words = run == run.lower() and not _has_digit(run)
    return len(run) >= MIN_CHARS and run.startswith(_PREFIXES) and not is_words


def _has_digit(run: bytes) -> bool:
    return any(bytes((digit,)) in run for digit in _DIGITS)


def _changes(run: bytes) -> int:
    """How often a digit meets a letter, or a capital follows a small letter."""
    count, last = 0, ""
    for each in run.decode():
        kind = "0" if each.isdigit() else "a" if each.islower() else "A" if each.isupper() else ""
        count += last + kind in ("0a", "0A", "a0", "A0", "aA")
        last = kind
    return count
