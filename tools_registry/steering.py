"""Whether outside text may have chosen the words of a call, so that a person must see them."""

from typing import TYPE_CHECKING

from agent.caller import GUEST
from tools_registry.tool import WRITE

if TYPE_CHECKING:
    from agent.turn import Turn
    from tools_registry.tool import Action

MAX_REMEMBERED = 16
MAX_COMPARED_CHARS = 1000  # A longer text is not taken for the asker's own.
_FILLER = "user owner http https www 用户"  # What a model adds to the asker's words.


class Steering:
    """The judge of that. It remembers what went out lately, as the same again tells nothing new."""

    def __init__(self) -> None:
        self._sent: list[tuple[str, str]] = []  # Under which grant, and the text.

    def note_allowed(self, grant: str, action: Action) -> None:
        if action.risk != WRITE and action.text and len(action.text) <= MAX_COMPARED_CHARS:
            others = [each for each in self._sent if each != (grant, action.text)]
            self._sent = others[1 - MAX_REMEMBERED :] + [(grant, action.text)]

    def suspects(self, turn: Turn, grant: str, action: Action) -> list[str]:
        """The sources that may have chosen what the call stores or sends, if any."""
        outside, text = turn.outside, action.text
        sources = outside.sources(with_guests=turn.caller.role != GUEST)
        if not (text and sources):
            return []
        if turn.caller.grants is not None and not (outside.is_fresh or action.steers):
            return []  # Or one run of a job that reads a page would bar all its later runs.
        known = [outside.request] + [sent for under, sent in self._sent if under == grant]
        if action.source and outside.is_fresh:  # Even the asker's words may not be for that site.
            return [] if any(text in each for each in known) else sources
        return [] if _is_made_of(text, known + [action.scope]) else sources


def _is_made_of(text: str, known: list[str]) -> bool:
    from memory.search.terms import terms

    if len(text) > MAX_COMPARED_CHARS:
        return False
    said = " ".join([_FILLER] + [each[: 2 * MAX_COMPARED_CHARS] for each in known])
    # Terms pass over symbols, and a model can read some that a person cannot see.
    if any(ord(character) >= 0x2000 and character not in said for character in text):
        return False
    return set(terms(text)) <= set(terms(said))
