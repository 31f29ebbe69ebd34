"""The outside text that a turn has read: words that neither the owner nor the firmware wrote."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from memory.conversation import Conversation

A_GUEST = "a guest's message"
PROGRAM_OUTPUT = "a script's output"  # With permissions, it may have fetched that.
_KEPT_SOURCES = 3  # Enough to name. Any one of them has the same effect.


class OutsideText:
    """Where it came from. A turn shares this with its subagents.

    The conversation keeps the sources too, since its later turns read the same text again.
    """

    def __init__(self, conversation: Conversation, request: str) -> None:
        self.request = request  # The asker's own words. There are none if no model reads along.
        self.is_fresh = False  # Some was read in this very turn.
        self._conversation = conversation

    def note(self, source: str, is_fresh: bool = True) -> None:
        if not self.request:
            return
        self.is_fresh = self.is_fresh or is_fresh
        known = self._conversation.listed("outside")
        if source not in known:
            self._conversation.update(outside=(known + [source])[-_KEPT_SOURCES:])

    def sources(self, with_guests: bool = True) -> list[str]:
        has_guests = with_guests and self._conversation.listed("guests")
        return self._conversation.listed("outside") + ([A_GUEST] if has_guests else [])
