"""The memory's upkeep: banners for notes that cannot be used, and an audit log that forgets."""

from typing import TYPE_CHECKING

from memory import identity
from memory.search.forgotten import FORGOTTEN, hashes
from memory.statements import sentences
from system.errors import Failure, explain
from system.text import ELLIPSIS, one_line

if TYPE_CHECKING:
    from ui.banners import Banners


class Warnings:
    """The banners for a note that cannot be used, or that says what was taken back."""

    def __init__(self, banners: Banners) -> None:
        self._banners = banners
        self._doubted = list(identity.NOTES.values())

    def show(self) -> None:
        notes, self._doubted = self._doubted, []
        for note in notes:
            self._check(note)

    def notice(self, path: str, only_grew: bool) -> None:
        for note in identity.NOTES.values():
            if note.path == path:
                self._check(note)

    def show_contradiction(self) -> None:
        """About you is sent as it stands, so only its owner can take a fact out of it."""
        try:
            said = sentences(identity.USER.read())
        except Failure:
            return
        self._banners.clear(self)
        for sentence in said:
            if FORGOTTEN.hides(sentence, is_entry=True):
                quoted = one_line(sentence.lstrip("-* "), 120)
                self._banners.error(f"About you still says “{quoted}”. Edit it in Files.", key=self)
                return

    def _check(self, note: identity.Note) -> None:
        self._doubted = [other for other in self._doubted if other is not note]
        try:
            note.read()
            self._banners.clear(note)
        except Exception as error:
            self._doubted.append(note)
            loss = "part of " if note is identity.MEMORY else ""
            until = f" Until then, the agent goes without {loss}{note.title}."
            self._banners.error(explain(error).message + until, key=note)


def without_forgotten_words(tool: str, summary: str) -> str:
    """An audit entry's summary. A call to forget may quote too little to be told by its words."""
    if tool == "memory" and "“" in summary:
        return summary.partition("“")[0] + f"“{ELLIPSIS}”."
    numbers = [number for each in sentences(summary) for number in FORGOTTEN.matches(each)]
    held = {term for number in numbers for term in FORGOTTEN.fact(number)[0]}
    return " ".join([ELLIPSIS if held and held & hashes(w) else w for w in summary.split(" ")])
