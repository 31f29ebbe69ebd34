"""The commands that run and stop apps, and that grant their permissions."""

from typing import TYPE_CHECKING, Awaitable, Callable

from agent.caller import CABLE, OWNER
from apps.runtime import outcomes
from system.errors import Failure
from tools_registry.commands import Command

if TYPE_CHECKING:
    from apps.runtime.supervisor import Supervisor
    from system.shapes import JsonOut
    from tools_registry.request import Request

    Handler = Callable[[Request], Awaitable[JsonOut]]

READY_TIMEOUT_MS = 2000  # An app that is still starting then is reported as running.
BY = "serial"


def app_commands(apps: Supervisor) -> list[Command]:
    async def run(request: Request) -> JsonOut:
        name = request.text("name")
        if request.flag("allow", False):
            request.require(CABLE, "allow")
            await apps.library.read_ahead(name)
            permissions = apps.permissions(name)
            permissions.grant(permissions.declared, BY)
        started = await apps.start(name, foreground=True, timeout_ms=READY_TIMEOUT_MS)
        result = outcomes.describe(started)
        if crash := started.crash:
            return result | {"ok": False, "err": "crashed", "detail": outcomes.fault(crash)}
        return result

    async def stop(request: Request) -> JsonOut:
        return outcomes.stop(apps)

    async def unskip(request: Request) -> JsonOut:
        apps.unskip(request.text("name"))
        return {"name": request.text("name")}

    async def change_permissions(request: Request) -> JsonOut:
        await apps.library.read_ahead(request.text("name"))
        permissions = apps.permissions(request.text("name"))
        if request.has("grant"):
            if not permissions.wording(request.text("grant")):
                raise Failure("bad_permission", "give one such as agent, http:HOST or tool:NAME.")
            permissions.grant([request.text("grant")], BY)
        if request.has("revoke"):
            permissions.revoke(request.text("revoke"), BY)
        return {"granted": permissions.granted, "declared": permissions.declared}

    return [
        Command("app_run", OWNER, _replying("app_result", run), is_slow=True),
        Command("app_stop", OWNER, _replying("app_result", stop)),
        Command("app_unskip", CABLE, _replying("app_unskip_result", unskip)),
        Command("app_permissions", CABLE, _replying("app_permissions", change_permissions)),
    ]


def _replying(type: str, handler: Handler) -> Handler:
    async def reply(request: Request) -> JsonOut:
        try:
            return {"type": type, "ok": True} | dict(await handler(request))
        except Failure as error:
            return {"type": type, "ok": False, "err": error.code, "detail": error.message}

    return reply
