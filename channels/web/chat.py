"""The routes of the Chat tab: conversations, messages and approvals."""

from typing import TYPE_CHECKING

from channels.lan.problem import Problem
from channels.lan.routes import read_fields
from channels.web.live import Live
from system.text import is_number
from tools_registry.consent import ANSWERS

if TYPE_CHECKING:
    from channels.lan.routes import HttpRequest, Routes
    from channels.people import People
    from system.events import Events

HISTORY_ROWS = 30
NEWEST = 24  # Conversations. chat.js knows this too.


def add_routes(routes: Routes, events: Events, people: People) -> None:
    routes.command("GET /api/sessions", "chat_session", gives="sessions", op="list")
    routes.command(
        "GET /api/sessions/newest", "chat_session", gives="sessions", op="list", max=NEWEST
    )
    routes.command("POST /api/sessions", "chat_session", gives="id", op="new", open=False)
    routes.command("DELETE /api/sessions/<int:id>", "chat_session", op="delete")
    routes.command("POST /api/sessions/<int:id>/messages", "chat_send", takes="text")
    routes.command("POST /api/sessions/<int:id>/stop", "chat_stop")

    @routes.route("GET /api/sessions/<int:id>/messages")
    async def history(request: HttpRequest, id: int) -> object:
        before = request.args.get("before", "")
        if before and not is_number(before):
            raise Problem(400, "bad_request", "before must be a whole number.")
        rows = {"max": HISTORY_ROWS, "before": int(before) if before else None}
        reply = await routes.call(request, "chat_session", op="history", id=id, **rows)
        return {"messages": reply["messages"], "before": reply["before"]}

    @routes.route("GET /api/sessions/<int:id>/live")
    async def live(request: HttpRequest, id: int) -> object:
        if "deleted" in await routes.call(request, "chat_view", id=id):
            raise Problem(404, "no_such_session", f"There is no conversation {id}.")
        body = Live(request, events, people, id, lambda: routes.call(request, "chat_view", id=id))
        return body, {"Content-Type": "application/x-ndjson"}

    @routes.route("POST /api/approvals/<int:id>")
    async def approve(request: HttpRequest, id: int) -> object:
        answer = (await read_fields(request)).choice("answer", ANSWERS)
        scope = None if answer == "deny" else answer
        await routes.call(request, "approval", id=id, allow=bool(scope), scope=scope)
        return {"ok": True}
