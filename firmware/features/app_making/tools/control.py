"""The tools that list, start, stop and delete apps."""

from typing import TYPE_CHECKING

from apps.runtime.outcomes import describe, stop
from firmware.features.app_making import gate, receipts
from system.errors import Failure
from tools_registry import schema
from tools_registry.tool import DESTRUCTIVE, READ, WRITE, Action, Tool

if TYPE_CHECKING:
    from agent.turn import Turn
    from apps.runtime.supervisor import Supervisor
    from system.shapes import JsonIn, JsonOut

LIST_PAGE = 50


def tools(apps: Supervisor) -> list[Tool]:
    async def list_apps(arguments: JsonIn, turn: Turn) -> JsonOut:
        names, offset = apps.library.names(), arguments.get("offset", 0)
        end = offset + LIST_PAGE
        listed: dict[str, object] = {"apps": [_entry(apps, name) for name in names[offset:end]]}
        return listed | ({"next_offset": end} if end < len(names) else {})

    async def start(arguments: JsonIn, turn: Turn) -> JsonOut:
        name, is_shown = arguments["name"], arguments.get("foreground", False)
        scratch = None if is_shown else gate.scratch_state(turn, name)
        return describe(await apps.start(name, is_shown, scratch_state=scratch))

    async def stop_app(arguments: JsonIn, turn: Turn) -> JsonOut:
        return stop(apps)

    async def delete(arguments: JsonIn, turn: Turn) -> JsonOut:
        apps.delete(arguments["name"])
        return {"deleted": arguments["name"]}

    async def last_crash(arguments: JsonIn, turn: Turn) -> JsonOut:
        name = arguments.get("name") or (apps.last and apps.last.name)
        if not name:
            raise Failure("bad_arguments", "no app has run yet, so give a name.")
        generation, crash = apps.latest_run(name)
        return {"name": name, "generation": generation, "crash": crash}

    def assess_delete(arguments: JsonIn) -> Action:
        info = apps.library.info(arguments["name"])
        return Action(
            DESTRUCTIVE,
            f"Delete the app {info.title} ({info.name}.py) and its data",
            receipt=receipts.of_deletion(info.name, info.title),
        )

    name = schema.string()
    shown = {"type": "boolean", "description": "true shows it to the user; false is for checking"}
    return [
        Tool(
            "app_list",
            "List the apps.",
            schema.record(offset=schema.integer(0, 10_000)),
            lambda arguments: Action(READ, "List the apps"),
            list_apps,
        ),
        Tool(
            "app_start",
            "Start an app in place of the running one, and wait until it is ready.",
            schema.record("name", name=name, foreground=shown),
            lambda arguments: Action(
                WRITE,
                "Start the app " + arguments["name"],
                text="",
                receipt=lambda result: receipts.of_use("app_start", "Started", result["name"]),
            ),
            start,
        ),
        Tool(
            "app_stop",
            "Stop the running app.",
            schema.record(),
            lambda arguments: Action(
                WRITE,
                "Stop the running app",
                receipt=lambda result: receipts.of_use("app_stop", "Stopped", result["name"]),
            ),
            stop_app,
        ),
        Tool(
            "app_delete",
            "Delete an app and its data.",
            schema.record("name", name=name),
            assess_delete,
            delete,
        ),
        Tool(
            "app_last_crash",
            "The error and line that the app's latest run crashed with, or null.",
            schema.record(name=name),
            lambda arguments: Action(READ, "Read an app's last crash"),
            last_crash,
        ),
    ]


def _entry(apps: Supervisor, name: str) -> dict[str, object]:
    entry: dict[str, object] = {"name": name, "title": apps.library.info(name).title}
    if apps.current and apps.current.name == name:
        entry |= {"state": apps.current.state, "generation": apps.current.generation}
    elif apps.is_skipped(name):
        entry["state"] = "skipped"
    return entry
