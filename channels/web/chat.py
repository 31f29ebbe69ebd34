"""Conversations, messages and approvals."""

import asyncio
from typing import TYPE_CHECKING, Any

from agent.caller import OWNER, Caller
from channels.events import QUEUE_CHANGED
from channels.lan.routes import Problem, read_fields
from channels.web.live import Live
from system.errors import Failure
from tools_registry.consent import ANSWERS

if TYPE_CHECKING:
    from channels.lan.routes import Routes

HISTORY_ROWS = 30


class Requests:
    """The messages that the Web UI has sent and that wait or run: one for each conversation."""

    def __init__(self, parts: Any) -> None:
        self.tasks: dict[int, asyncio.Task[None]] = {}
        self.refusals: dict[int, Failure] = {}
        self._parts = parts

    async def start(self, session_id: int, text: str, person_id: int) -> None:
        if session_id in self.tasks:
            raise Failure("chat_busy", "The agent is still working. Wait, or stop it first.")
        self.refusals.pop(session_id, None)
        self.tasks[session_id] = asyncio.create_task(self._ask(session_id, text, person_id))
        await asyncio.sleep_ms(0)  # By now the agent has checked it.
        if session_id in self.refusals:
            raise self.refusals.pop(session_id)

    def stop(self, session_id: int) -> None:
        if not self._parts.agent.cancel(session_id) and session_id in self.tasks:
            self.tasks[session_id].cancel()

    async def _ask(self, session_id: int, text: str, person_id: int) -> None:
        def stop_if_revoked(event: dict[str, Any]) -> None:
            if event["kind"] == "revoked" and event["id"] == person_id:
                self.tasks[session_id].cancel()

        events = self._parts.events
        unsubscribe = events.subscribe(stop_if_revoked)
        events.emit(QUEUE_CHANGED, {"session_id": session_id})
        try:
            await self._parts.agent.ask(text, session_id, Caller(OWNER, "web", person_id=person_id))
        except Failure as refusal:
            self.refusals = {session_id: refusal}
        finally:
            unsubscribe()
            del self.tasks[session_id]
            events.emit(QUEUE_CHANGED, {"session_id": session_id})


def add_routes(app: Routes, parts: Any) -> None:
    conversations, requests = parts.conversations, Requests(parts)

    def existing(id: int) -> Any:
        if not conversations.exists(id):
            raise Problem(404, "no_such_session", f"There is no conversation {id}.")
        return conversations.get(id)

    def view(id: int) -> dict[str, Any]:
        if not conversations.exists(id):
            return {"deleted": True}
        turn, conversation = parts.agent.turn_in(id), conversations.get(id)
        return {
            "title": conversation.title,
            "revision": conversation.size,
            "phase": turn.phase if turn else "Waiting its turn" if id in requests.tasks else None,
            "text": turn.text if turn else "",
            "refusal": str(requests.refusals.get(id, "")),
            "approvals": [approval.describe() for approval in parts.approvals.waiting],
        }

    @app.route("GET /api/sessions")
    async def listed(request: Any) -> Any:
        return {"sessions": conversations.summaries()}

    @app.route("POST /api/sessions")
    async def create(request: Any) -> Any:
        return {"id": conversations.create()}

    @app.route("DELETE /api/sessions/<int:id>")
    async def delete(request: Any, id: int) -> Any:
        parts.agent.delete_session(id)
        return {"ok": True}

    @app.route("GET /api/sessions/<int:id>/messages")
    async def history(request: Any, id: int) -> Any:
        before = request.args.get("before", "")
        if before and not before.isdigit():
            raise Problem(400, "bad_request", "before must be a whole number.")
        rows, older = existing(id).transcript(HISTORY_ROWS, int(before) if before else None)
        return {"messages": rows, "before": older}

    @app.route("POST /api/sessions/<int:id>/messages")
    async def send(request: Any, id: int) -> Any:
        session_id, text = existing(id).id, (await read_fields(request)).text("text")
        await requests.start(session_id, text, request.g.person.id)
        return {"ok": True}

    @app.route("POST /api/sessions/<int:id>/stop")
    async def stop(request: Any, id: int) -> Any:
        requests.stop(existing(id).id)
        return {"ok": True}

    @app.route("GET /api/sessions/<int:id>/live")
    async def live(request: Any, id: int) -> Any:
        body = Live(request, parts, existing(id).id, lambda: view(id))
        return body, {"Content-Type": "application/x-ndjson"}

    @app.route("POST /api/approvals/<int:id>")
    async def answer(request: Any, id: int) -> Any:
        if not parts.approvals.answer(id, (await read_fields(request)).choice("answer", ANSWERS)):
            raise Problem(409, "no_such_approval", "That request is no longer waiting.")
        return {"ok": True}
