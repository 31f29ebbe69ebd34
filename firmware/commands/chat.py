"""The commands on the device's own chat, and on the conversations."""

from typing import TYPE_CHECKING

from agent.caller import CABLE, OWNER
from system.errors import Failure
from tools_registry.commands import Command

if TYPE_CHECKING:
    from agent.agent import Agent
    from memory.conversation import Conversation
    from memory.conversations import Conversations
    from memory.messages import Message
    from system.shapes import JsonOut
    from tools_registry.approvals import Approvals
    from tools_registry.request import Request

MAX_LISTED = 200  # Without `max` the list is whole, and gives way to other work as it is read.
MAX_HISTORY_ROWS = 100


def chat_commands(
    agent: Agent, conversations: Conversations, approvals: Approvals
) -> list[Command]:
    async def inject(request: Request) -> JsonOut:
        session_id = request.integer("session_id", conversations.current_id)
        request_id = agent.submit(request.text("text"), session_id)
        return {"type": "ack", "request_id": request_id, "session_id": session_id}

    async def cancel(request: Request) -> JsonOut:
        return {"type": "chat_cancel_ack", "ok": agent.cancel()}

    async def state(request: Request) -> JsonOut:
        turn, last = agent.turn, agent.last_turn
        reply: dict[str, object] = {
            "type": "chat_state",
            "state": agent.state,
            "session_id": turn.session_id if turn else conversations.current_id,
            "done_kind": last.outcome if last else None,
            "last_done_request_id": last.request_id if last else 0,
            "last_reply": last.reply if last else "",
            "receipts": last.receipts.listed() if last else [],
            "caveat": last.receipts.caveat if last else "",
            "answered_by": last.answerer.describe() if last and last.answerer else None,
        }
        if last and last.outcome == "done" and last.handover:
            reply["done_kind"] = "waiting_user"
        if shown := turn or last:
            for name in ("request_id", "steps", "elapsed_ms", "prompt_tokens", "completion_tokens"):
                reply[name] = getattr(shown, name)
        if turn:
            reply["phase"] = turn.phase
        if approvals.waiting:
            own = approvals.waiting_in(turn.session_id) if turn else None
            reply["approval"] = (own or approvals.waiting[0]).describe()
        return reply

    async def session(request: Request) -> JsonOut:
        op = request.choice("op", ("list", "new", "open", "delete", "history"))
        return await _session(agent, conversations, op, request) | {
            "type": "chat_session_" + op,
            "ok": True,
            "current": conversations.current_id,
        }

    return [
        Command("ask", CABLE, inject),
        Command("chat_inject", CABLE, inject),
        Command("chat_cancel", CABLE, cancel),
        Command("chat_state", CABLE, state, is_passive=True),
        Command("chat_session", OWNER, session),
    ]


async def _session(
    agent: Agent, conversations: Conversations, op: str, request: Request
) -> dict[str, object]:
    if op == "list" and request.has("max"):
        return {"sessions": conversations.summaries(request.between("max", 1, MAX_LISTED))}
    if op == "list":
        return {"sessions": await conversations.all_summaries()}
    if op == "new" and not request.flag("open", True):
        return {"id": conversations.create()}
    if op in ("new", "open"):
        request.require(CABLE, "Changing what the screen shows")
    if op == "new":
        return {"id": conversations.new()}
    id = request.integer("id", conversations.current_id if op == "history" else None)
    require_session(conversations, id)
    if op == "history":
        rows, bounds = history(conversations.get(id), request)
        return dict(bounds, id=id, messages=rows)
    if op == "open":
        conversations.select(id)
    else:
        agent.delete_session(id)
    return {"id": id}


def history(conversation: Conversation, request: Request) -> tuple[list[Message], JsonOut]:
    """Rows, and where they end and the older ones do. A later call gives `end` as `after`."""
    limit = min(MAX_HISTORY_ROWS, max(1, request.integer("max", 50)))
    before = max(0, request.integer("before")) if request.has("before") else None
    rows, older = conversation.transcript(limit, before, max(0, request.integer("after", 0)))
    return rows, {"before": older, "end": conversation.size if before is None else before}


def require_session(conversations: Conversations, id: int) -> int:
    if not conversations.exists(id):
        raise no_such_session(id)
    return id


def no_such_session(id: int) -> Failure:
    return Failure("no_such_session", f"There is no conversation {id}.")
