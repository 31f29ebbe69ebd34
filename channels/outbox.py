"""The way out to remote chats. What cannot be sent is reported to the owner."""

from typing import TYPE_CHECKING, Awaitable, Callable

from channels import receipt_lines
from channels.channel import ChannelError, Follower
from channels.link import Outgoing
from system import keys, log
from system.errors import Failure, explain
from system.events import ERROR

if TYPE_CHECKING:
    from agent.receipts import Receipts
    from agent.turn import Turn
    from channels.chats import Chats
    from channels.running import RunningLink
    from memory.conversations import Conversations
    from system.events import Events
    from system.settings import Settings


class Outbox:
    """What sends to a chat, if `sender` is still paired. Each method returns why not, or ""."""

    def __init__(
        self,
        links: dict[str, RunningLink],
        chats: Chats,
        conversations: Conversations,
        settings: Settings,
        events: Events,
    ) -> None:
        self._links = links
        self._chats = chats
        self._conversations = conversations
        self._settings = settings
        self._events = events

    async def send(
        self,
        address: str,
        sender: str,
        text: str,
        receipts: Receipts | None = None,
        draft: str = "",
    ) -> str:
        """`receipts` are those of the turn that wrote the text. It replaces the `draft`."""
        is_quiet = not self._settings[keys.CAVEAT_ALWAYS]
        if receipts and is_quiet and receipt_lines.is_small_talk(text, receipts):
            receipts = None

        async def act(link: RunningLink, chat: str) -> None:
            if link.channel.has_fields:
                outgoing = Outgoing(text)
                outgoing.fields = receipts.describe() if receipts else {}
            else:
                marked = receipt_lines.marked(receipts) if receipts else ""
                outgoing = Outgoing(receipt_lines.unmarked(text), marked, draft)
            await link.send(chat, outgoing)

        return await self.attempt(address, sender, act)

    def follow(self, address: str, turn: Callable[[], Turn | None]) -> Follower:
        name, _, chat = address.partition(":")
        return self._links[name].channel.follow(chat, turn) if name in self._links else Follower()

    def link(self, address: str) -> RunningLink | None:
        return self._links.get(address.partition(":")[0])

    async def say(self, address: str, sender: str, verbatim: str) -> str:
        """For words that must not be taken for Markdown."""
        outgoing = Outgoing(verbatim=receipt_lines.unmarked(verbatim))
        return await self.attempt(address, sender, lambda link, chat: link.send(chat, outgoing))

    async def attempt(
        self, address: str, sender: str, act: Callable[[RunningLink, str], Awaitable[None]]
    ) -> str:
        name, _, chat = address.partition(":")
        link = self._links.get(name)
        try:
            if not link:
                raise ChannelError("The channel is off.")
            if not link.person(sender):
                raise ChannelError("That chat is no longer paired.")
            await act(link, chat)
            return ""
        except (Failure, OSError) as error:
            reason = str(error)
        except Exception as error:
            log.exception("a send failed", error)
            reason = "The firmware hit a fault."
        problem = f"A message to {link.kind.title if link else name} was not sent. {reason}"
        self._report(address, problem)
        return problem

    def _report(self, address: str, problem: str) -> None:
        log.warning(problem)
        self._events.emit(ERROR, {"text": problem})
        if session_id := self._chats.session(address):
            try:
                self._conversations.get(session_id).append(
                    {"role": "notice", "outcome": "error", "content": problem}
                )
            except OSError as error:
                log.warning(explain(error).message)
