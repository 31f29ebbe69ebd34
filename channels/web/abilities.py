"""What the agent has and can do: its tool groups and skills, and the device's configuration."""

from typing import TYPE_CHECKING, Any

from channels.lan.routes import not_found, read_fields
from firmware.features.skills import builtin
from system import keys, text
from system.errors import Failure
from system.version import VERSION

if TYPE_CHECKING:
    from channels.lan.routes import Routes


def add_routes(app: Routes, parts: Any) -> None:
    registry, settings = parts.registry, parts.settings

    @app.get("/api/config")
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

    @app.delete("/api/pairing")
    async def unpair(request: Any) -> Any:
        return {"ok": parts.people.revoke(request.g.person.id)}

    @app.get("/api/groups")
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

    @app.put("/api/groups/<name>")
    async def switch_group(request: Any, name: str) -> Any:
        is_on = (await read_fields(request)).flag("enabled")
        if not any(group.name == name for group in registry.groups()):
            raise not_found()
        others = [other for other in registry.switched_off if other != name]
        settings.set("tool_groups_off", " ".join(others if is_on else others + [name]))
        return {"ok": True}

    @app.get("/api/skills")
    async def skills(request: Any) -> Any:
        own = [_skill(name, skill, False) for name, skill in parts.skills.owners()]
        return {"skills": own + [_skill(n, parts.skills.get(n), True) for n in builtin.NAMES]}

    @app.get("/api/skills/<name>")
    async def read_skill(request: Any, name: str) -> Any:
        return {"text": _explained(parts.skills.get, name).body}

    @app.delete("/api/skills/<name>")
    async def delete_skill(request: Any, name: str) -> Any:
        return {"deleted": _explained(parts.skills.delete, name)}


def _skill(name: str, skill: Any, is_built_in: bool) -> dict[str, Any]:
    is_broken = isinstance(skill, str)
    description = f"It does not load, as {skill}." if is_broken else skill.description
    facts = {"name": name, "built_in": is_built_in, "broken": is_broken}
    return facts | {"description": text.clip(description, 240)}


def _explained(action: Any, name: str) -> Any:
    try:
        return action(name)
    except Failure as error:
        raise not_found() if error.code == "not_found" else error
