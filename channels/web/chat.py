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
    _add_conversation(routes, events, people, "/api/sessions/<int:id>", "chat_session")

    @routes.route("POST /api/approvals/<int:id>")
    async def approve(request: HttpRequest, id: int) -> object:
        answer = (await read_fields(request)).choice("answer", ANSWERS)
        scope = None if answer == "deny" else answer
        await routes.call(request, "approval", id=id, allow=bool(scope), scope=scope)
        return {"ok": True}


def add_guest_routes(routes: Routes, events: Events, people: People) -> None:
    routes.command("POST /api/guest", "guest_chat_open", takes="afresh", gives="id")
    routes.command("DELETE /api/guest/pairing", "unpair", gives="ok")
    _add_conversation(routes, events, people, "/api/guest/<int:id>", "guest_chat_history")


def _add_conversation(
    routes: Routes, events: Events, people: People, path: str, history_command: str
) -> None:
    routes.command(f"POST {path}/messages", "chat_send", takes="text")
    routes.command(f"POST {path}/resume", "chat_resume")
    routes.command(f"POST {path}/stop", "chat_stop", gives="ok text")
    routes.command(f"DELETE {path}/unsent/<int:message>", "chat_take_back", gives="text")

    @routes.route(f"GET {path}/messages")
    async def history(request: HttpRequest, id: int) -> object:
        fields = {"id": id, "max": HISTORY_ROWS}
        for name in ("before", "after"):
            if given := request.args.get(name, ""):
                if not is_number(given):
                    raise Problem(400, "bad_request", name + " must be a whole number.")
                fields[name] = int(given)
        reply = await routes.call(request, history_command, op="history", **fields)
        return {key: reply[key] for key in ("messages", "before", "end")}

    @routes.route(f"GET {path}/live")
    async def live(request: HttpRequest, id: int) -> object:
        if "deleted" in await routes.call(request, "chat_view", id=id):
            raise Problem(404, "no_such_session", f"There is no conversation {id}.")
        body = Live(request, events, people, id, lambda: routes.call(request, "chat_view", id=id))
        return body, {"Content-Type": "application/x-ndjson"}
