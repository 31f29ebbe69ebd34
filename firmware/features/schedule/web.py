"""The routes of the Web UI's Schedules tab."""

from typing import TYPE_CHECKING

from channels.lan.routes import read_json
from channels.web.changes import Changes
from firmware.features.schedule.declared import JOBS

if TYPE_CHECKING:
    from channels.lan.routes import HttpRequest, Routes


def add_routes(routes: Routes) -> None:
    routes.status_of_refusal = 409
    routes.command("GET /api/schedules", "schedule_list", gives="schedules")
    routes.route("GET /api/schedules/changes")(Changes(JOBS.covers).wait)
    routes.command("GET /api/schedules/<int:id>", "schedule_get", gives="schedule")
    routes.command("PUT /api/schedules/<int:id>", "schedule_switch", takes="enabled")
    routes.command("POST /api/schedules/<int:id>/run", "schedule_run")
    routes.command("DELETE /api/schedules/<int:id>", "schedule_delete")

    @routes.post("/api/schedules")
    async def save(request: HttpRequest) -> object:
        body = await read_json(request)
        fields = {key: body.get(key) for key in ("id", "when", "do", "prompt", "name")}
        return {"id": (await routes.call(request, "schedule_save", **fields))["id"]}
