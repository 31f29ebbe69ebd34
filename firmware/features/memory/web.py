"""The routes of the Web UI's Memory tab."""

from typing import TYPE_CHECKING

from channels.lan.routes import read_json
from channels.web.changes import Changes
from firmware.features.memory.review import holds_entries

if TYPE_CHECKING:
    from channels.lan.routes import HttpRequest, Routes

_CHANGES = Changes(holds_entries)


def add_routes(routes: Routes) -> None:
    routes.route("GET /api/memory/changes")(_CHANGES.wait)

    @routes.post("/api/memory")
    async def act(request: HttpRequest) -> object:
        body = await read_json(request)
        fields = {key: body.get(key) for key in ("op", "query", "from", "entry", "text")}
        return await routes.call(request, "memory_entries", **fields)
