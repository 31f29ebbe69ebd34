"""What the agent has and can do: its tool groups and skills, and the device's configuration."""

from typing import TYPE_CHECKING, Any

from channels.lan.routes import not_found, read_fields
from system import keys
from system.version import VERSION

if TYPE_CHECKING:
    from channels.lan.routes import Routes


def add_routes(app: Routes, parts: Any) -> None:
    registry, settings = parts.registry, parts.settings

    @app.route("GET /api/config")
    async def config(request: Any) -> Any:
        return {
            "version": VERSION,
            "board": parts.board.name,
            "model": parts.model.service().model if parts.model.is_configured else "",
            "network": parts.wifi.ssid,
            "autonomy": settings[keys.AUTONOMY],
            "timezone": settings[keys.TIMEZONE],
            "paired_as": request.g.person.name,
        }

    @app.route("DELETE /api/pairing")
    async def unpair(request: Any) -> Any:
        return {"ok": parts.people.revoke(request.g.person.id)}

    @app.route("GET /api/groups")
    async def groups(request: Any) -> Any:
        described = [
            {
                "name": group.name,
                "summary": group.summary,
                "tools": [tool.name for tool in group.tools],
                "enabled": group.name not in registry.switched_off,
            }
            for group in registry.groups()
        ]
        return {"groups": described}

    @app.route("PUT /api/groups/<name>")
    async def switch_group(request: Any, name: str) -> Any:
        is_on = (await read_fields(request)).flag("enabled")
        if not any(group.name == name for group in registry.groups()):
            raise not_found()
        others = [other for other in registry.switched_off if other != name]
        settings.set("tool_groups_off", " ".join(others if is_on else others + [name]))
        return {"ok": True}

    @app.route("GET /api/tabs")
    async def tabs(request: Any) -> Any:
        return {"tabs": sorted(parts.lan.tabs)}
