"""The routes of the Web UI's Servers tab."""

from typing import TYPE_CHECKING

from channels.lan.routes import read_json

if TYPE_CHECKING:
    from channels.lan.routes import HttpRequest, Routes

_FIELDS = ("op", "name", "url", "token", "summary", "client_id", "client_secret")


def add_routes(routes: Routes) -> None:
    routes.command("GET /api/servers", "mcp_server", gives="servers")

    @routes.post("/api/servers")
    async def change(request: HttpRequest) -> object:
        body = await read_json(request)
        return await routes.call(request, "mcp_server", **{key: body.get(key) for key in _FIELDS})
