"""The commands on what the device holds: its tool groups, its apps and its memory."""

from typing import TYPE_CHECKING

from agent.caller import CABLE, OWNER
from memory import editing, entries, facts, identity
from memory.search.forgotten import FORGOTTEN
from system import files
from system.errors import Failure
from system.pacing import Pacer
from tools_registry.commands import Command

if TYPE_CHECKING:
    from apps.runtime.supervisor import Supervisor
    from system.shapes import JsonOut
    from tools_registry.registry import Registry
    from tools_registry.request import Request

MAX_LISTED_ENTRIES = 200


def inventory_commands(registry: Registry, apps: Supervisor) -> list[Command]:
    async def list_groups(request: Request) -> JsonOut:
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

    async def switch_group(request: Request) -> JsonOut:
        name, is_on = request.text("name"), request.flag("enabled")
        if not any(group.name == name for group in registry.groups()):
            raise Failure("not_found", "There is no such group of tools.")
        registry.switch(name, is_on)
        return {}

    def describe_app(name: str) -> JsonOut:
        crash, info = apps.latest_run(name)[1], apps.library.info(name)
        return {
            "name": name,
            "title": info.title,
            "version": info.version,
            "path": apps.library.path(name),
            "running": bool(apps.current and apps.current.name == name),
            "crash": crash["error"] if crash else None,
        }

    async def list_apps(request: Request) -> JsonOut:
        names = [request.text("name")] if request.has("name") else apps.library.names()
        return {"apps": [describe_app(name) for name in names]}

    async def delete_app(request: Request) -> JsonOut:
        apps.delete(request.text("name"))
        return {}

    return [
        Command("tool_groups", OWNER, list_groups, is_passive=True),
        Command("tool_group_switch", OWNER, switch_group),
        Command("app_list", OWNER, list_apps, is_passive=True),
        Command("app_delete", OWNER, delete_app),
        Command("memory_list", CABLE, _list_memory, is_passive=True),
        Command("memory_clear", CABLE, _clear_memory),
    ]


async def _list_memory(request: Request) -> JsonOut:
    identity.MEMORY.read()  # It says why, if that cannot be used.
    listed: list[str] = []
    pacer = Pacer()
    for path in [identity.MEMORY.path] + facts.text_files(facts.DAILY):
        for entry in entries.texts(facts.read(path)) if files.exists(path) else ():
            if holding := FORGOTTEN.without(entry, is_entry=True):
                listed.append(holding)
            if len(listed) > MAX_LISTED_ENTRIES:
                return {"entries": listed[:MAX_LISTED_ENTRIES], "more": True}
            await pacer.rest()
    return {"entries": listed, "more": False}


async def _clear_memory(request: Request) -> JsonOut:
    await editing.write(identity.MEMORY, "")
    for path in facts.text_files(facts.DAILY) + [facts.SUPERSEDED]:
        await editing.remove(path)
    return {}
