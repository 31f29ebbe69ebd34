"""Tells the model the secrets' names, and offers to move a key that was typed into a chat."""

from typing import TYPE_CHECKING, Callable

from agent.caller import CABLE, OWNER
from agent.hooks import Hook
from system import keylike
from system.errors import Failure
from system.secrets import placeholder

if TYPE_CHECKING:
    from agent.turn import Turn
    from memory.conversation import Conversation
    from memory.conversations import Conversations
    from system.secrets import Secrets

MAX_OFFERS = 4
_USAGE = (
    "The user's secrets. Write one as shown, in an address, header or body of http_request, "
    "web_fetch or claw.http. The device fills it in, for its hosts only:"
)
_NOTE = (
    "That message holds what looks like a key. If it is one, do not repeat it or store it, and "
    "tell the user that they can move it to Secrets, in Settings or the Web UI."
)


class Offer:
    """A key from a chat. `hosts` are those that the same message names."""

    def __init__(self, id: int, key: str, hosts: list[str], session_id: int) -> None:
        self.id = id
        self.key = key
        self.hosts = hosts
        self.session_id = session_id
        self.hint = f"{len(key)} characters, ending in {key[-3:]}"


class Offers(Hook):
    """The keys that wait for the owner's word, until the next restart."""

    def __init__(
        self, secrets: Secrets, conversations: Conversations, show: Callable[[Offer], object]
    ) -> None:
        self.waiting: list[Offer] = []
        self._secrets = secrets
        self._conversations = conversations
        self._show = show
        self._last_id = 0

    def instructions(self, conversation: Conversation) -> str:
        lines = [
            f"{placeholder(each['name'])} for {', '.join(each['hosts'])}"
            for each in self._secrets.listed()
        ]
        return "\n".join([_USAGE] + lines) if lines else ""

    async def before_turn(self, turn: Turn) -> str | None:
        is_typed = turn.caller.role in (OWNER, CABLE) and not turn.is_detached
        keys = keylike.keys_in(turn.request)[:MAX_OFFERS] if is_typed else []
        for key in keys:
            self._last_id += 1
            offer = Offer(self._last_id, key, _hosts_in(turn.request), turn.session_id)
            others = [each for each in self.waiting if each.key != key]
            self.waiting = others[1 - MAX_OFFERS :] + [offer]
            self._show(offer)
        return _NOTE if keys else None

    def move(self, id: int, name: str, hosts: list[str]) -> None:
        """Stores the key as a secret, and puts that one's name in its place in the chat."""
        offer = self._find(id)
        self._secrets.set(name, offer.key, hosts)
        self.dismiss(id)
        mark = placeholder(name) if len(placeholder(name)) <= len(offer.key) else keylike.MASK
        self._conversations.get(offer.session_id).overwrite(offer.key, mark)

    def dismiss(self, id: int) -> None:
        self.waiting.remove(self._find(id))

    def _find(self, id: int) -> Offer:
        for offer in self.waiting:
            if offer.id == id:
                return offer
        raise Failure("not_found", "That key is no longer on offer.", "Add it as a new secret.")


def _hosts_in(message: str) -> list[str]:
    """Only the first, as a suggestion."""
    words = message.partition("://")[2].split(None, 1)
    host = words[0].partition("/")[0].partition("?")[0].rstrip(".,;)") if words else ""
    return [host] if host and "@" not in host else []
