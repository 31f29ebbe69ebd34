"""The routes of the Web UI's Secrets tab."""

from typing import TYPE_CHECKING

from channels.lan.routes import read_json

if TYPE_CHECKING:
    from channels.lan.routes import HttpRequest, Routes


def add_routes(routes: Routes) -> None:
    routes.command("GET /api/secrets", "secret", gives="secrets offers")
    routes.command("DELETE /api/secrets/<name>", "secret", op="delete")
    routes.command("POST /api/secrets/dismiss", "secret", takes="offer", op="dismiss")

    @routes.post("/api/secrets")
    async def save(request: HttpRequest) -> object:
        body = await read_json(request)
        fields = {key: body.get(key) for key in ("name", "value", "hosts", "offer")}
        await routes.call(request, "secret", op="move" if body.get("offer") else "set", **fields)
        return {"ok": True}
