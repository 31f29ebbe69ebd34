"""Grants: what a person has allowed beyond a single call, and what each one covers."""

import binascii
from typing import TYPE_CHECKING, Callable, Protocol

from agent.caller import GUEST
from system.stored import SYSTEM, Stored

if TYPE_CHECKING:
    from agent.caller import Caller
    from memory.conversation import Conversation

    class Holder(Protocol):
        """A paired person, as far as a grant knows them."""

        name: str
        sender: str


MAX_GRANTS = 100  # In each list. Past it the oldest lapses, and that call asks again.
GRANTS = Stored(SYSTEM + "/grants.json", version=1, is_portable=True)
FOR_GUESTS = " for guests"  # How a grant ends that was given to a guest.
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


class Grant:
    """A lasting answer. `people` are who asked and who answered, with 0 for one who is not paired.

    It is stored as lines: its name, then each one's tie, which begins with their id.
    """

    def __init__(self, stored: str) -> None:
        self.stored = stored
        self.name, *self.ties = stored.split("\n")
        self.people = [int(id) for tie in self.ties if (id := tie.partition(":")[0]).isdigit()]

    def is_for(self, caller: Caller) -> bool:
        """What was allowed to one guest is not another's."""
        return caller.role != GUEST or self.people[:1] in ([], [caller.person_id])


class Grants:
    """The lasting answers to tools' approvals. Each ends when one of its people is removed.

    Where a method takes a conversation, None stands for "always".
    """

    def __init__(self) -> None:
        self.paired: Callable[[int], Holder | None] = lambda person_id: None
        self._always: list[str] = GRANTS.load().get("always", [])

    @property
    def always(self) -> list[str]:
        return [grant.name for grant in self.standing(None)]

    def is_removed(self, person_id: int) -> bool:
        return bool(person_id) and not self.paired(person_id)

    def standing(self, conversation: Conversation | None) -> list[Grant]:
        every = [Grant(stored) for stored in self._stored(conversation)]
        return [
            grant
            for grant in every
            if grant.ties == [self._tie(id) for id in grant.people]
            and not any(self.is_removed(id) for id in grant.people)
        ]

    def held_by(self, caller: Caller, conversation: Conversation) -> list[str]:
        standing = self.standing(None) + self.standing(conversation)
        return [grant.name for grant in standing if grant.is_for(caller)]

    def add(
        self, name: str, asker: Caller, answerer_id: int, conversation: Conversation | None
    ) -> None:
        if asker.person_id or answerer_id or asker.role == GUEST:
            name += f"\n{self._tie(asker.person_id)}\n{self._tie(answerer_id)}"
        self._save((self._stored(conversation) + [name])[-MAX_GRANTS:], conversation)

    def revoke(self, which: str, conversation: Conversation | None = None) -> None:
        """`which` is one as it is stored, or a name, for all of that name."""
        stored = self._stored(conversation)
        self._save([each for each in stored if which not in (each, Grant(each).name)], conversation)

    def _tie(self, person_id: int) -> str:
        """More than the id: a backup may reach a device where that is someone else's."""
        person = self.paired(person_id)
        return (
            f"{person_id}:{binascii.crc32(person.sender.encode()):x}" if person else str(person_id)
        )

    def _stored(self, conversation: Conversation | None) -> list[str]:
        return conversation.listed("grants") if conversation else self._always

    def _save(self, stored: list[str], conversation: Conversation | None) -> None:
        if conversation:
            conversation.update(grants=stored)
        else:
            GRANTS.save({"always": stored})
            self._always = stored
