"""The routes of the Apps, Channels and Tools tabs, and the list of the tabs that features add."""

from typing import TYPE_CHECKING

from channels.lan.problem import Problem
from system.errors import Failure

if TYPE_CHECKING:
    from channels.lan.routes import HttpRequest, Routes


def add_routes(routes: Routes, tabs: list[str]) -> None:
    routes.command("DELETE /api/pairing", "unpair", gives="ok")
    routes.command("GET /api/groups", "tool_groups", gives="groups")
    routes.command("PUT /api/groups/<name>", "tool_group_switch", takes="enabled")
    routes.command("GET /api/channels", "channel_switches", gives="channels crowding")
    routes.command("PUT /api/channels/<name>", "channel_switches", takes="enabled")
    routes.command("GET /api/apps", "app_list", gives="apps")
    routes.command("DELETE /api/apps/<name>", "app_delete")

    @routes.route("GET /api/tabs")
    async def list_tabs(request: HttpRequest) -> object:
        return {"tabs": tabs}

    @routes.route("GET /api/config")
    async def config(request: HttpRequest) -> object:
        return await routes.call(request, "overview") | {"paired_as": request.g.person.name}

    @routes.route("POST /api/apps/<name>/run")
    async def run(request: HttpRequest, name: str) -> object:
        result = await routes.call(request, "app_run", name=name)
        if not result["ok"] and result["err"] != "crashed":  # The list tells of a crash.
            raise Failure(result["err"], result["detail"])
        return (await routes.call(request, "app_list", name=name))["apps"][0]

    @routes.route("POST /api/apps/<name>/stop")
    async def stop(request: HttpRequest, name: str) -> object:
        apps = (await routes.call(request, "app_list"))["apps"]
        if not any(app["running"] and app["name"] == name for app in apps):
            raise Problem(409, "not_running", "That app is not running.")
        return {"ok": (await routes.call(request, "app_stop"))["ok"]}
