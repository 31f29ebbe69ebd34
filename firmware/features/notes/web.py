"""The routes of the Web UI's Notes tab."""

from typing import TYPE_CHECKING

from channels.lan.routes import read_json
from channels.web.changes import Changes
from memory.notes import FOLDER

if TYPE_CHECKING:
    from channels.lan.routes import HttpRequest, Routes

_CHANGES = Changes(lambda path: path.startswith(FOLDER))


def add_routes(routes: Routes) -> None:
    routes.command("GET /api/notes", "note", gives="notes pinned")
    routes.route("GET /api/notes/changes")(_CHANGES.wait)

    @routes.post("/api/notes")
    async def act(request: HttpRequest) -> object:
        body = await read_json(request)
        fields = {key: body.get(key) for key in ("op", "name", "text", "at")}
        return await routes.call(request, "note", **fields)
