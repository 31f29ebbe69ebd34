"""What the owner has allowed beyond a single call: for one conversation, or always."""

from typing import TYPE_CHECKING

from system import files
from system.stored import SYSTEM

if TYPE_CHECKING:
    from memory.conversation import Conversation

FORMAT = 1
MAX_GRANTS = 100  # In each list. Past it the oldest lapses, and that call asks again.
_PATH = SYSTEM + "/grants.json"


class Grants:
    def __init__(self) -> None:
        self.always: list[str] = (files.load_or_set_aside(_PATH, FORMAT) or {}).get("always", [])

    def covers(self, grant: str, conversation: Conversation) -> bool:
        return grant in self.always or grant in conversation.listed("grants")

    def add_for_chat(self, grant: str, conversation: Conversation) -> None:
        conversation.update(grants=(conversation.listed("grants") + [grant])[-MAX_GRANTS:])

    def add_always(self, grant: str) -> None:
        self._save((self.always + [grant])[-MAX_GRANTS:])

    def revoke(self, grant: str) -> None:
        self._save([other for other in self.always if other != grant])

    def _save(self, always: list[str]) -> None:
        files.save_record(_PATH, FORMAT, {"always": always})
        self.always = always
