"""The routes of the Web UI's Schedules tab."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from channels.lan.routes import Routes


def add_routes(routes: Routes) -> None:
    routes.status_of_refusal = 409
    routes.command("GET /api/schedules", "schedule_list", gives="schedules")
    routes.command("PUT /api/schedules/<int:id>", "schedule_switch", takes="enabled")
    routes.command("POST /api/schedules/<int:id>/run", "schedule_run")
    routes.command("DELETE /api/schedules/<int:id>", "schedule_delete")
