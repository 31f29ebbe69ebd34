"""The routes of the Web UI's Calendars tab. A name may hold a slash, so it travels in the body."""

from typing import TYPE_CHECKING

from channels.lan.routes import read_json

if TYPE_CHECKING:
    from channels.lan.routes import HttpRequest, Routes

_FIELDS = ("op", "name", "url", "user", "password", "enabled", "minutes")


def add_routes(routes: Routes) -> None:
    routes.command("GET /api/calendars", "calendar", gives="calendars minutes")

    @routes.post("/api/calendars")
    async def change(request: HttpRequest) -> object:
        body = await read_json(request)
        return await routes.call(request, "calendar", **{key: body.get(key) for key in _FIELDS})
