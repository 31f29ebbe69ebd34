"""The owner's apps."""

from typing import TYPE_CHECKING, Any

from channels.lan.routes import Problem

if TYPE_CHECKING:
    from channels.lan.routes import Routes

START_TIMEOUT_MS = 2000


def add_routes(app: Routes, parts: Any) -> None:
    apps = parts.apps

    def is_running(name: str) -> bool:
        return bool(apps.current and apps.current.name == name)

    def describe(name: str) -> dict[str, Any]:
        crash = apps.latest_run(name)[1]
        return {
            "name": name,
            "title": apps.library.info(name).title,
            "path": apps.library.path(name),
            "running": is_running(name),
            "crash": crash["error"] if crash else None,
        }

    @app.route("GET /api/apps")
    async def listed(request: Any) -> Any:
        return {"apps": [describe(name) for name in apps.library.names()]}

    @app.route("POST /api/apps/<name>/run")
    async def run(request: Any, name: str) -> Any:
        await apps.start(name, foreground=True, timeout_ms=START_TIMEOUT_MS)
        return describe(name)

    @app.route("POST /api/apps/<name>/stop")
    async def stop(request: Any, name: str) -> Any:
        if not is_running(name):
            raise Problem(409, "not_running", "That app is not running.")
        return {"ok": apps.stop()}

    @app.route("DELETE /api/apps/<name>")
    async def delete(request: Any, name: str) -> Any:
        apps.delete(name)
        return {"ok": True}
