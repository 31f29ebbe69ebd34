"""Keeps a forgotten fact from coming back out of the conversation in which it was told."""

import binascii

from memory import identity
from memory.search.terms import terms
from system import files

FORMAT = 1
MAX_FORGOTTEN = 100  # Past it the oldest lapses.
_MAX_TERMS = 24
_PATH = identity.FOLDER + "/forgotten.json"


class Forgotten:
    """The forgotten facts, as 16-bit hashes of their terms and never as text."""

    def __init__(self) -> None:
        self._loaded: list[list[int]] | None = None

    def add(self, fact: str) -> None:
        facts = self._facts() + [sorted(_hashes(fact))[:_MAX_TERMS]]
        files.save_record(_PATH, FORMAT, {"facts": facts[-MAX_FORGOTTEN:]})
        self._loaded = None

    def covers(self, text: str) -> bool:
        """Whether the text has two thirds of the terms of any."""
        facts = self._facts()
        said = _hashes(text) if facts else set()
        return any(fact and 3 * len(said.intersection(fact)) >= 2 * len(fact) for fact in facts)

    def _facts(self) -> list[list[int]]:
        if self._loaded is None:
            self._loaded = (files.load_or_set_aside(_PATH, FORMAT) or {}).get("facts", [])
        return self._loaded


def _hashes(text: str) -> set[int]:
    # The model writes "The user lives in Oslo" where the user said "I live in Oslo".
    return {binascii.crc32(term.encode()) & 0xFFFF for term in terms(text) if term != "user"}
