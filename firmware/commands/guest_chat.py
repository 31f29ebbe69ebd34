"""The one conversation of a guest in a browser, and how much of it they may read."""

from typing import TYPE_CHECKING

from agent import audience
from agent.caller import GUEST
from agent.run import STOPPED
from agent.turn import ERROR_FOR_OTHERS
from firmware.commands.chat import history, no_such_session
from system.errors import Failure
from tools_registry.commands import Command

if TYPE_CHECKING:
    from agent.caller import Caller
    from channels.chats import Chats
    from memory.conversations import Conversations
    from memory.messages import Message
    from system.shapes import JsonOut
    from tools_registry.request import Request


class GuestChats:
    def __init__(self, chats: Chats, conversations: Conversations) -> None:
        self._chats = chats
        self._conversations = conversations

    def commands(self) -> list[Command]:
        return [
            Command("guest_chat_open", GUEST, self._open),
            Command("guest_chat_history", GUEST, self._history, is_passive=True),
        ]

    def is_own(self, caller: Caller, id: int) -> bool:
        return caller.role == GUEST and id > 0 and id == self._chats.session(_address(caller))

    async def _open(self, request: Request) -> JsonOut:
        """Makes it if there is none or, with `afresh`, if it has been spoken in."""
        caller = request.caller
        if caller.role != GUEST:
            raise Failure("forbidden", "That is for guests.")
        id = self._chats.session(_address(caller))
        is_used = id and any(True for _ in self._conversations.get(id).messages())
        if not id or (is_used and request.flag("afresh", False)):
            id = self._chats.open(_address(caller), afresh=True)
        # Before it is first read, so that nothing private has ever entered it.
        audience.admit(caller, self._conversations.get(id))
        return {"id": id}

    async def _history(self, request: Request) -> JsonOut:
        id = request.integer("id")
        if not self.is_own(request.caller, id):
            raise no_such_session(id)
        rows, bounds = history(self._conversations.get(id), request)
        return dict(bounds, messages=[_without_reason(row) for row in rows if _is_for_guests(row)])


def _address(caller: Caller) -> str:
    return f"{caller.origin}:{caller.person_id}"


def _without_reason(row: Message) -> Message:
    return row | {"content": ERROR_FOR_OTHERS} if row.get("outcome") == "error" else row


def _is_for_guests(row: Message) -> bool:
    """Worklogs and bylines name the owner's services, and a notice may hold a private result."""
    if row["role"] == "notice":
        return row["outcome"] == "error" or row["content"] == STOPPED
    return row["role"] in ("user", "assistant")
