"""The routes of the plan's card in the Web UI's chat."""

from typing import TYPE_CHECKING

from channels.lan.routes import read_json

if TYPE_CHECKING:
    from channels.lan.routes import HttpRequest, Routes


def add_routes(routes: Routes) -> None:
    routes.command("DELETE /api/plans/<int:session_id>/<int:revision>", "app_plan_cancel")

    @routes.route("GET /api/plans/<int:id>")
    async def get(request: HttpRequest, id: int) -> object:
        return await routes.call(request, "app_plan_get", session_id=id)

    @routes.route("POST /api/plans/<int:id>/<int:revision>")
    async def confirm(request: HttpRequest, id: int, revision: int) -> object:
        answers = (await read_json(request)).get("answers")
        fields = {"session_id": id, "revision": revision, "answers": answers}
        return await routes.call(request, "app_plan_confirm", **fields)
