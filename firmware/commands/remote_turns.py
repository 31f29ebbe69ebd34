"""The commands by which the owner asks the agent from afar, in the lane that all others share."""

import asyncio
from typing import TYPE_CHECKING

from agent.caller import OWNER, Caller
from channels.events import QUEUE_CHANGED, REVOKED
from firmware.commands.chat import require_session
from system.errors import Failure
from tools_registry.commands import Command

if TYPE_CHECKING:
    from agent.agent import Agent
    from agent.turn import Turn
    from memory.conversations import Conversations
    from system.events import Events
    from system.shapes import JsonOut
    from tools_registry.approvals import Approvals
    from tools_registry.request import Request


class RemoteTurns:
    """The turns asked for from afar. `chat_ask` awaits the answer, and `chat_send` does not."""

    def __init__(
        self, agent: Agent, conversations: Conversations, approvals: Approvals, events: Events
    ) -> None:
        self._agent = agent
        self._conversations = conversations
        self._approvals = approvals
        self._events = events
        self._sent: dict[int, asyncio.Task[None]] = {}  # At most one for each conversation.
        self._refusals: dict[int, Failure] = {}

    def commands(self) -> list[Command]:
        return [
            Command("chat_ask", OWNER, self._ask, is_slow=True),
            Command("chat_send", OWNER, self._send),
            Command("chat_stop", OWNER, self._stop),
            Command("chat_view", OWNER, self._view, is_passive=True),
        ]

    async def _ask(self, request: Request) -> JsonOut:
        turn = await self._turn(request)
        return dict(turn.receipts.describe(), outcome=turn.outcome, reply=turn.reply)

    async def _turn(self, request: Request) -> Turn:
        # Even for the cable: it consents to the calls that it makes, not to those of a model.
        caller = Caller(OWNER, request.caller.origin, person_id=request.caller.person_id)
        return await self._agent.ask(request.text("text"), request.integer("id"), caller)

    async def _send(self, request: Request) -> JsonOut:
        id = require_session(self._conversations, request.integer("id"))
        if id in self._sent:
            raise Failure("chat_busy", "The agent is still working. Wait, or stop it first.")
        self._refusals.pop(id, None)
        self._sent[id] = asyncio.create_task(self._see_through(id, request))
        await asyncio.sleep_ms(0)  # By now the agent has checked it.
        if id in self._refusals:
            raise self._refusals.pop(id)
        return {}

    async def _see_through(self, id: int, request: Request) -> None:
        asker, task = request.caller.person_id, self._sent[id]
        unsubscribe = self._events.on(REVOKED, lambda gone: gone["id"] == asker and task.cancel())
        self._events.emit(QUEUE_CHANGED, {"session_id": id})
        try:
            await self._turn(request)
        except Failure as refusal:
            self._refusals = {id: refusal}
        finally:
            unsubscribe()
            del self._sent[id]
            self._events.emit(QUEUE_CHANGED, {"session_id": id})

    async def _stop(self, request: Request) -> JsonOut:
        id = require_session(self._conversations, request.integer("id"))
        if not self._agent.cancel(id) and id in self._sent:
            self._sent[id].cancel()
        return {}

    async def _view(self, request: Request) -> JsonOut:
        """All that a page shows of the work in hand."""
        id = request.integer("id")
        if not self._conversations.exists(id):
            return {"deleted": True}
        turn, conversation = self._agent.turn_in(id), self._conversations.get(id)
        return {
            "title": conversation.title,
            "revision": conversation.size,
            "phase": turn.phase if turn else "Waiting its turn" if id in self._sent else None,
            "text": turn.text if turn else "",
            "refusal": str(self._refusals.get(id, "")),
            "approvals": [approval.describe() for approval in self._approvals.waiting],
        }
