"""Which conversation belongs to which chat. A chat's address is "channel:id"."""

from typing import TYPE_CHECKING, TypedDict

from agent.audience import is_shared
from system import log
from system.errors import explain
from system.stored import SYSTEM, Stored

if TYPE_CHECKING:
    from agent.caller import Caller
    from channels.people import Person
    from memory.conversations import Conversations

    class ChatRecord(TypedDict, total=False):
        session: int
        sender: str
        unanswered: bool
        direct: bool
        plan: list[int]  # The conversation and the revision of the one that it was last shown.


MAX_CHATS = 64  # Past it one is forgotten, though its conversation stays.
_FILE = Stored(SYSTEM + "/chats.json", 1)


class Chats:
    """The stored record of each remote chat."""

    def __init__(self, conversations: Conversations) -> None:
        self._conversations = conversations
        self.all: dict[str, ChatRecord] = _FILE.load().get("chats", {})
        # Chats that were waiting for an answer when the device last stopped.
        self.interrupted = [key for key, chat in self.all.items() if chat.get("unanswered")]

    def session(self, address: str) -> int:
        """0 if the chat has none, or it was deleted."""
        id = self.all.get(address, {}).get("session", 0)
        return id if self._conversations.exists(id) else 0

    def sender(self, address: str) -> str | None:
        """Who last spoke there."""
        return self.all.get(address, {}).get("sender")

    def address_of(self, session_id: int) -> str | None:
        for address, chat in self.all.items():
            if session_id and chat["session"] == session_id:
                return address
        return None

    def is_direct(self, address: str, sender: str) -> bool:
        """Whether nobody but the sender reads that chat."""
        is_theirs = address.partition(":")[2].rpartition("/")[2] == sender
        return is_theirs or self.all.get(address, {}).get("direct", False)

    def caller_at(self, address: str, person: Person) -> Caller:
        caller = person.caller
        return caller if self.is_direct(address, person.sender) else caller.overheard()

    def is_shared(self, address: str) -> bool:
        """Whether its conversation has been open to others."""
        id = self.session(address)
        return bool(id) and is_shared(self._conversations.get(id))

    def mark_direct(self, address: str, sender: str) -> None:
        if not self.is_direct(address, sender):
            self._mark(address, {"direct": True})

    def mark_paired(self, address: str, sender: str, is_direct: bool) -> None:
        self._mark(address, {"sender": sender, "direct": is_direct})

    def plan_shown(self, address: str) -> list[int]:
        return self.all.get(address, {}).get("plan", [])

    def mark_plan_shown(self, address: str, plan: list[int]) -> None:
        self._mark(address, {"plan": plan})

    def open(self, address: str, sender: str = "", afresh: bool = False) -> int:
        """The chat's conversation, which is made if need be."""
        id = (0 if afresh else self.session(address)) or self._conversations.create()
        self._change(address, {"session": id, "sender": sender})
        return id

    def mark_unanswered(self, address: str, sender: str) -> None:
        self._mark(address, {"sender": sender, "unanswered": True})

    def mark_answered(self, address: str) -> None:
        if self.all.get(address, {}).get("unanswered") and address not in self.interrupted:
            self._mark(address, {"unanswered": False})

    def _worth(self, address: str) -> tuple[bool, int]:
        """Threads, which have a space in their address, come and go, so are forgotten first."""
        return " " not in address, self.all[address]["session"]

    def _mark(self, address: str, changes: ChatRecord) -> None:
        try:
            self._change(address, changes)
        except OSError as error:  # A full flash is no reason to leave a message unanswered.
            log.warning(explain(error).message)

    def _change(self, address: str, changes: ChatRecord) -> None:
        chat = self.all.get(address, {"session": 0}) | changes
        if chat != self.all.get(address):
            chats = self.all | {address: chat}
            if len(chats) > MAX_CHATS:
                del chats[min(self.all, key=self._worth)]
            _FILE.save({"chats": chats})
            self.all = chats
