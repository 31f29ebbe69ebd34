"""Grants: what a person has allowed beyond a single call, and what each one covers."""

from typing import TYPE_CHECKING

from system.stored import SYSTEM, Stored

if TYPE_CHECKING:
    from memory.conversation import Conversation

MAX_GRANTS = 100  # In each list. Past it the oldest lapses, and that call asks again.
GRANTS = Stored(SYSTEM + "/grants.json", version=1, is_portable=True)
TOOL = "tool:"  # How an app's or a script's permission for a tool begins.


def covers(grants: list[str], wanted: str) -> str:
    """The one of `grants` that allows what is wanted, or "".

    A grant allows just what it names, as a person was shown just that. The exception is the
    permission for a whole tool, "tool:NAME", which is worded so and allows each "tool:NAME PART".
    """
    whole = wanted.partition(" ")[0]
    if whole.startswith(TOOL) and whole in grants:
        return whole
    return wanted if wanted in grants else ""


class Grants:
    """The lasting answers to tools' approvals."""

    def __init__(self) -> None:
        self.always: list[str] = GRANTS.load().get("always", [])

    def held_in(self, conversation: Conversation) -> list[str]:
        return self.always + conversation.listed("grants")

    def add_for_chat(self, grant: str, conversation: Conversation) -> None:
        conversation.update(grants=(conversation.listed("grants") + [grant])[-MAX_GRANTS:])

    def add_always(self, grant: str) -> None:
        self._save((self.always + [grant])[-MAX_GRANTS:])

    def revoke(self, grant: str) -> None:
        self._save([other for other in self.always if other != grant])

    def _save(self, always: list[str]) -> None:
        GRANTS.save({"always": always})
        self.always = always
