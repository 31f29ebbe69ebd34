"""Takes each chat's messages to the agent, and its replies and approvals back to that chat."""

import asyncio
from typing import TYPE_CHECKING

from channels.chats import Chats
from channels.events import CHANNEL, REVOKED
from tools_registry.approvals import APPROVAL_REQUESTED

if TYPE_CHECKING:
    from agent.agent import Agent
    from agent.caller import Caller
    from agent.receipts import Receipts
    from channels.events import ChannelState, Revoked
    from channels.link import Fetch, Link
    from channels.outbox import Outbox
    from channels.people import People
    from channels.remote_chat import RemoteChat
    from channels.running import RunningLink
    from memory.conversations import Conversations
    from system.events import Events
    from system.settings import Settings
    from tools_registry.approvals import ApprovalRequested, Approvals

MAX_ADDRESS_BYTES = 200


class Dispatcher:
    """The meeting point of the channels and the agent."""

    def __init__(
        self,
        agent: Agent,
        conversations: Conversations,
        approvals: Approvals,
        people: People,
        settings: Settings,
        events: Events,
    ) -> None:
        self._agent = agent
        self._conversations = conversations
        self._approvals = approvals
        self._settings = settings
        self.people = people
        self.links: dict[str, RunningLink] = {}  # Of the channels that are on.
        self.events = events
        self.chats = Chats(conversations)
        self._active: dict[str, RemoteChat] = {}  # Only those with something under way.
        events.on(APPROVAL_REQUESTED, self._relay_approval)
        events.on(REVOKED, self._drop_requests)
        events.on(CHANNEL, self._tell_of_restart)

    def address_of(self, session_id: int, caller: Caller) -> str | None:
        """Where a later result of this caller's should go, if anywhere but the screen."""
        address = self.chats.address_of(session_id)
        if not (address and self.chats.sender(address)):
            return None
        return address if not caller.sees_private or self.is_private(address) else None

    def address_for_files(self, session_id: int) -> str | None:
        """The owner's own chat with this conversation, or else their latest that takes files."""

        def rank(address: str) -> tuple[bool, int, int]:
            person = self.people.find(address.partition(":")[0], self.chats.sender(address) or "")
            id = self.chats.session(address)
            return id == session_id, person.last_used if person else 0, id

        carriers = [name for name, link in self.links.items() if link.channel.max_file_bytes]
        fit = [a for a in self.chats.all if a.partition(":")[0] in carriers and self.is_private(a)]
        return max(fit, key=rank) if fit else None

    def is_private(self, address: str, sender: str = "") -> bool:
        """Whether the owner alone reads that chat."""
        sender = sender or self.chats.sender(address) or ""
        person = self.people.find(address.partition(":")[0], sender)
        return person is not None and self.chats.caller_at(address, person).sees_private

    async def send(
        self, address: str, text: str, asker: str = "", receipts: Receipts | None = None
    ) -> str:
        """Sends a later result, if its asker is paired. Returns why it was not sent, or nothing."""
        sender = asker or self.chats.sender(address) or ""
        return await self._outbox().send(address, sender, text, receipts)

    def receive(
        self,
        link: Link,
        chat: str,
        sender: str,
        name: str,
        text: str,
        fetch: Fetch | None,
        is_direct: bool,
    ) -> bool:
        """A stranger gets no answer and costs nothing, unless they bring the pairing code."""
        address = f"{link.kind.name}:{chat}"
        if len(address) + len(sender) > MAX_ADDRESS_BYTES:
            return False
        if link.kind.pairs and self.people.code and self.people.redeem(_without_command(text)):
            is_owner = self.people.invites_owner and link.kind.has_owners
            self.people.add(link.kind.name, sender, name, is_owner)
            self.chats.mark_paired(address, sender, is_direct)
            self._chat_at(address).greet(sender)
        elif person := link.person(sender):
            self.people.note_use(person)
            if is_direct:
                self.chats.mark_direct(address, sender)
            return self._chat_at(address).take(person, text.strip(), fetch)
        return False

    def _outbox(self) -> Outbox:
        from channels.outbox import Outbox

        return Outbox(self.links, self.chats, self._conversations, self._settings, self.events)

    def _chat_at(self, address: str) -> RemoteChat:
        from channels.remote_chat import RemoteChat

        self._active = {key: chat for key, chat in self._active.items() if chat.is_busy}
        if address not in self._active:
            chat = RemoteChat(address, self._agent, self._approvals, self.chats, self._outbox())
            self._active[address] = chat
        return self._active[address]

    def _relay_approval(self, event: ApprovalRequested) -> None:
        for chat in self._active.values():
            if chat.session_id == event["session_id"]:
                asyncio.create_task(chat.relay_approval())

    def _drop_requests(self, person: Revoked) -> None:
        for chat in self._active.values():
            chat.drop_requests(person["id"])
        for turn in self._agent.turns:  # Such as a job's.
            if turn.caller.person_id == person["id"]:
                self._agent.cancel(turn.shown_in)

    def _tell_of_restart(self, channel: ChannelState) -> None:
        """A request is not run again, as part of it may be done, or it may be what crashed."""
        if channel["state"] != "online":
            return
        chats, link = self.chats, self.links[channel["name"]]
        for address in [key for key in chats.interrupted if key.startswith(link.kind.name + ":")]:
            chats.interrupted.remove(address)
            sender = chats.sender(address) or ""
            if link.person(sender):
                self._chat_at(address).tell_of_restart(sender)
            else:
                chats.mark_answered(address)


def _without_command(text: str) -> str:
    """A link to a bot sends "/start 123456"."""
    return text.partition(" ")[2] if text.startswith("/") else text
