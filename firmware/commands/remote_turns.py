"""The commands by which people ask the agent from afar, in the lane that they all share."""

from typing import TYPE_CHECKING

from agent.caller import GUEST, OWNER, Caller
from channels.events import REVOKED
from firmware.commands import guest_chat
from firmware.commands.chat import no_such_session
from tools_registry.commands import Command

if TYPE_CHECKING:
    from agent.agent import Agent
    from agent.backlog import Backlog, Unsent
    from channels.chats import Chats
    from channels.events import Revoked
    from memory.conversations import Conversations
    from system.events import Events
    from system.shapes import JsonOut
    from tools_registry.approvals import Approvals
    from tools_registry.request import Request


class RemoteTurns:
    """The turns asked for from afar. `chat_ask` awaits the answer, and `chat_send` does not."""

    def __init__(
        self,
        agent: Agent,
        backlog: Backlog,
        conversations: Conversations,
        chats: Chats,
        approvals: Approvals,
        events: Events,
    ) -> None:
        self._agent = agent
        self._backlog = backlog
        self._conversations = conversations
        self._guests = guest_chat.GuestChats(chats, conversations)
        self._approvals = approvals
        events.on(REVOKED, self._drop_messages)

    def commands(self) -> list[Command]:
        return self._guests.commands() + [
            Command("chat_ask", OWNER, self._ask, is_slow=True),
            Command("chat_send", GUEST, self._send),
            Command("chat_resume", GUEST, self._resume),
            Command("chat_take_back", GUEST, self._take_back),
            Command("chat_stop", GUEST, self._stop),
            Command("chat_view", GUEST, self._view, is_passive=True),
        ]

    async def _ask(self, request: Request) -> JsonOut:
        turn = await self._agent.ask(request.text("text"), request.integer("id"), _asker(request))
        return dict(turn.receipts.describe(), outcome=turn.outcome, reply=turn.reply)

    async def _send(self, request: Request) -> JsonOut:
        self._backlog.send(request.text("text"), self._session(request), _asker(request))
        return {}

    async def _resume(self, request: Request) -> JsonOut:
        self._backlog.send(None, self._session(request), _asker(request))
        return {}

    async def _take_back(self, request: Request) -> JsonOut:
        held = self._unsent(request, self._session(request))
        wanted = [each for each in held if each.id == request.integer("message")]
        return {"text": "".join([self._backlog.take_back(each) for each in wanted])}

    async def _stop(self, request: Request) -> JsonOut:
        """A message that waits behind the turn goes on waiting. With no turn, it is given back."""
        id = self._session(request)
        turn = self._agent.turn_in(id)
        if turn and _is_theirs(request, turn.caller.person_id):
            self._agent.cancel(id)
            return {"ok": True, "text": ""}
        texts = [self._backlog.take_back(each) for each in self._unsent(request, id)]
        return {"ok": True, "text": "\n\n".join(texts).strip()}

    async def _view(self, request: Request) -> JsonOut:
        """All that a page shows of the work in hand."""
        id = request.integer("id")
        if not self._is_there(request.caller, id):
            return {"deleted": True}
        turn, conversation = self._agent.turn_in(id), self._conversations.get(id)
        is_waiting = self._backlog.is_waiting_in(id)
        setback = None if is_waiting else self._agent.setback_in(id)
        view: dict[str, object] = {
            "title": conversation.title,
            "revision": conversation.size,
            "phase": turn.phase if turn else "Waiting its turn" if is_waiting else None,
            "running": turn is not None,
            "text": turn.text if turn else "",
            "unsent": [
                {"id": each.id, "text": each.text, "status": each.status}
                for each in self._unsent(request, id)
            ],
            "setback": setback and {"action": setback.action, "notice": setback.notice},
            "approvals": [],
        }
        if request.caller.is_at_least(OWNER):
            view["approvals"] = [approval.describe() for approval in self._approvals.waiting]
        elif self._approvals.waiting_in(id):
            view["phase"] = "Waiting for the owner to approve that"
        return view

    def _session(self, request: Request) -> int:
        id = request.integer("id")
        if not self._is_there(request.caller, id):
            raise no_such_session(id)
        return id

    def _is_there(self, caller: Caller, id: int) -> bool:
        """For a guest, no conversation is but their own."""
        is_allowed = caller.is_at_least(OWNER) or self._guests.is_own(caller, id)
        return is_allowed and self._conversations.exists(id)

    def _unsent(self, request: Request, id: int) -> list[Unsent]:
        return [each for each in self._backlog.held_in(id) if _is_theirs(request, each.person_id)]

    def _drop_messages(self, person: Revoked) -> None:
        for unsent in self._backlog.all[:]:
            if unsent.person_id == person["id"]:
                self._backlog.take_back(unsent)


def _asker(request: Request) -> Caller:
    """The cable is only an owner here: it consents to its own calls, not to those of a model."""
    caller = request.caller
    if not caller.is_at_least(OWNER):
        return caller
    return Caller(OWNER, caller.origin, person_id=caller.person_id)


def _is_theirs(request: Request, person_id: int) -> bool:
    return request.caller.is_at_least(OWNER) or request.caller.person_id == person_id
