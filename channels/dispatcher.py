"""Takes each chat's messages to the agent, and its replies and approvals back to that chat."""

import asyncio
from typing import TYPE_CHECKING, Any

from channels.chats import Chats

if TYPE_CHECKING:
    from agent.agent import Agent
    from channels.link import Fetch, Link
    from channels.people import People
    from channels.remote_chat import RemoteChat
    from channels.running import RunningLink
    from memory.conversations import Conversations
    from system.events import Events
    from tools_registry.approvals import Approvals

MAX_ADDRESS_BYTES = 200


class Dispatcher:
    def __init__(
        self,
        agent: Agent,
        conversations: Conversations,
        approvals: Approvals,
        people: People,
        events: Events,
    ) -> None:
        self.agent = agent
        self.conversations = conversations
        self.approvals = approvals
        self.people = people
        self.links: dict[str, RunningLink] = {}  # Of the channels that are on.
        self.events = events
        self.chats = Chats(conversations)
        self._rooms: dict[str, RemoteChat] = {}  # Only those with something under way.
        events.subscribe(self._on_event)

    def address_of(self, session_id: int) -> str | None:
        """Where a later result of this conversation should go, if anywhere but the screen."""
        address = self.chats.address_of(session_id)
        return address if address and self.chats.sender(address) else None

    async def send(self, address: str, text: str, asker: str = "") -> str:
        """Sends a later result, if its asker is paired. Returns why it was not sent, or nothing."""
        return await self._room(address).send(text, asker or self.chats.sender(address) or "")

    def receive(
        self, link: Link, chat: str, sender: str, name: str, text: str, fetch: Fetch | None
    ) -> None:
        """A stranger gets no answer and costs nothing, unless they bring the pairing code."""
        address = f"{link.kind.name}:{chat}"
        if len(address) + len(sender) > MAX_ADDRESS_BYTES:
            return
        if link.kind.pairs and self.people.code and self.people.redeem(_without_command(text)):
            is_owner = self.people.invites_owner and link.kind.has_owners
            self.people.add(link.kind.name, sender, name, is_owner)
            self._room(address).greet(sender)
        elif person := link.person(sender):
            self._room(address).take(person, text.strip(), fetch)

    def _room(self, address: str) -> RemoteChat:
        from channels.remote_chat import RemoteChat

        self._rooms = {key: room for key, room in self._rooms.items() if room.is_busy}
        if address not in self._rooms:
            self._rooms[address] = RemoteChat(self, address)
        return self._rooms[address]

    def _on_event(self, event: dict[str, Any]) -> None:
        if event["kind"] == "approval_requested":
            for room in self._rooms.values():
                if room.session_id == event["session_id"]:
                    asyncio.create_task(room.relay_approval())
        elif event["kind"] == "revoked":
            for room in self._rooms.values():
                room.drop_requests_of(event["id"])
        elif event["kind"] == "channel" and event["state"] == "online":
            self._tell_of_restart(self.links[event["name"]])

    def _tell_of_restart(self, link: Link) -> None:
        """A request is not run again, as part of it may be done, or it may be what crashed."""
        chats = self.chats
        for address in [key for key in chats.interrupted if key.startswith(link.kind.name + ":")]:
            chats.interrupted.remove(address)
            sender = chats.sender(address) or ""
            if link.person(sender):
                self._room(address).tell_of_restart(sender)
            else:
                chats.mark_answered(address)


def _without_command(text: str) -> str:
    """A link to a bot sends "/start 123456"."""
    return text.partition(" ")[2] if text.startswith("/") else text
