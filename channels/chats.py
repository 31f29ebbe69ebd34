"""Which conversation belongs to which chat. A chat's address is "channel:id"."""

from typing import TYPE_CHECKING, Any

from system import files
from system.stored import SYSTEM

if TYPE_CHECKING:
    from memory.conversations import Conversations

FORMAT = 1
MAX_CHATS = 64  # Past it the oldest is forgotten, though its conversation stays.
_PATH = SYSTEM + "/chats.json"


class Chats:
    def __init__(self, conversations: Conversations) -> None:
        self._conversations = conversations
        record = files.load_or_set_aside(_PATH, FORMAT) or {}
        self._all: dict[str, dict[str, Any]] = record.get("chats", {})
        # Chats that were waiting for an answer when the device last stopped.
        self.interrupted = [key for key, chat in self._all.items() if chat.get("unanswered")]

    def session(self, address: str) -> int:
        """0 if the chat has none, or it was deleted."""
        id: int = self._all.get(address, {}).get("session", 0)
        return id if self._conversations.exists(id) else 0

    def sender(self, address: str) -> str | None:
        """Who last spoke there."""
        sender: str | None = self._all.get(address, {}).get("sender")
        return sender

    def address_of(self, session_id: int) -> str | None:
        for address, chat in self._all.items():
            if chat["session"] == session_id:
                return address
        return None

    def open(self, address: str, sender: str = "", afresh: bool = False) -> int:
        """The chat's conversation, which is made if need be."""
        id = (0 if afresh else self.session(address)) or self._conversations.create()
        self._change(address, session=id, sender=sender)
        return id

    def mark_unanswered(self, address: str, sender: str) -> None:
        self._change(address, sender=sender, unanswered=True)

    def mark_answered(self, address: str) -> None:
        if self._all.get(address, {}).get("unanswered") and address not in self.interrupted:
            self._change(address, unanswered=False)

    def _change(self, address: str, **changes: Any) -> None:
        chat = self._all.get(address, {"session": 0}) | changes
        if chat != self._all.get(address):
            chats = self._all | {address: chat}
            if len(chats) > MAX_CHATS:
                del chats[min(self._all, key=lambda other: self._all[other]["session"])]
            files.save_record(_PATH, FORMAT, {"chats": chats})
            self._all = chats
