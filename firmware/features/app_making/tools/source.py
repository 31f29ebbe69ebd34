"""app_read, app_write, app_edit and app_plan_request: how the model makes and changes an app."""

from typing import TYPE_CHECKING

from apps.runtime.library import MAX_SOURCE_BYTES, revision
from firmware.features.app_making import receipts
from system import text
from tools_registry import schema
from tools_registry.tool import READ, WRITE, Action, Tool, ToolError, filled, require

if TYPE_CHECKING:
    from agent.receipts import Receipt
    from agent.turn import Turn
    from firmware.features.app_making.plans import Plans
    from firmware.features.app_making.sources import AppSources
    from system.shapes import JsonIn, JsonOut

_READ_NEEDS = {"read_range": ("start_line",), "read_symbol": ("symbol",), "search": ("query",)}
_REVISION = schema.string("From app_read, or from the last change")


def tools(sources: AppSources, plans: Plans) -> list[Tool]:
    return [_plan(sources, plans), _read(sources), _write(sources, plans), _edit(sources)]


def _plan(sources: AppSources, plans: Plans) -> Tool:
    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        name = arguments["name"]
        if sources.exists(name):
            raise ToolError(f"app_exists: changing {name} needs no plan. Or choose another name.")
        plan = plans.request(_session_of(turn, plans), name, arguments)
        if not turn.is_detached:
            turn.handover = f"I have a plan for {plan['title']}. Please confirm it."
        return {"name": name, "plan_revision": plan["revision"], "status": "waiting_user"}

    choices = {"type": "array", "items": schema.string(), "description": "2 to 4"}
    question = schema.record("question options", question=schema.string(), options=choices)
    return Tool(
        "app_plan_request",
        "The first step for a NEW app: shows the user a plan to confirm, and ends your turn.",
        schema.record(
            "name summary questions",
            name=schema.string("a-z, 0-9, _ and -"),
            title=schema.string(),
            summary=schema.string("One or two sentences"),
            questions={"type": "array", "items": question, "description": "4 to 6"},
        ),
        lambda arguments: Action(
            WRITE,
            "Propose the app " + _name(arguments),
            text="",
            receipt="",  # Its card shows it.
        ),
        run,
    )


def _read(sources: AppSources) -> Tool:
    def assess(arguments: JsonIn) -> Action:
        require(arguments, *_READ_NEEDS.get(arguments.get("action", ""), ()))
        return Action(READ, "Read the app " + _name(arguments))

    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        from firmware.features.app_making import reading

        name = arguments["name"]
        source, previous = sources.read(name), sources.previous(name)
        view = reading.read(source, arguments.get("action", "outline"), arguments)
        if previous is not None:
            view["previous_revision"] = revision(previous)
        return view | {"name": name, "revision": revision(source)}

    line = schema.integer(1, MAX_SOURCE_BYTES)
    return Tool(
        "app_read",
        "An app's source and revision. The default action is outline.",
        schema.record(
            "name",
            name=schema.string(),
            action=schema.choice("outline", "read_range", "read_symbol", "search", "full"),
            start_line=line,
            end_line=line,
            symbol=schema.string("A top-level def or class"),
            query=schema.string("Literal text"),
            context=schema.integer(0, 2),
        ),
        assess,
        run,
    )


def _write(sources: AppSources, plans: Plans) -> Tool:
    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        name, expected = arguments["name"], arguments.get("expected_revision") or None
        session_id = _session_of(turn, plans)
        if not sources.exists(name):
            plans.require(session_id, name)
            expected = None
        result = await sources.write(name, arguments["source"], expected)
        if result["replaced"] is None:
            plans.fulfil(session_id, name)
        return result

    return Tool(
        "app_write",
        "Saves a whole app. A new one needs a confirmed plan and no expected_revision. Read "
        "app_design reference first. After each change: app_start, ui_inspect check, try it with "
        "tap or swipe, app_last_crash, then answer.",
        schema.record(
            "name source", name=schema.string(), source=schema.string(), expected_revision=_REVISION
        ),
        lambda arguments: Action(
            WRITE, "Save the app " + _name(arguments), text=arguments["source"], receipt=_changed
        ),
        run,
    )


def _edit(sources: AppSources) -> Tool:
    def assess(arguments: JsonIn) -> Action:
        is_whole = "old" in arguments and "new" in arguments
        if filled(arguments, "old", "new") if arguments.get("restore") else not is_whole:
            raise ToolError("bad_arguments: give old and new, or else restore alone.")
        return Action(
            WRITE,
            "Edit the app " + _name(arguments),
            text=arguments.get("new") or None,
            receipt=_changed,
        )

    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        name, expected = arguments["name"], arguments["expected_revision"]
        if arguments.get("restore"):
            return sources.restore(name, expected)
        return await sources.edit(name, arguments["old"], arguments["new"], expected)

    return Tool(
        "app_edit",
        "Replaces the one place where old stands, or restores the previous version.",
        schema.record(
            "name expected_revision",
            name=schema.string(),
            expected_revision=_REVISION,
            old=schema.string(),
            new=schema.string(),
            restore={"type": "boolean"},
        ),
        assess,
        run,
    )


def _changed(result: JsonIn) -> Receipt:
    """The gate revises it as the checks come in."""
    return receipts.of_change(result["name"], result["name"])


def _session_of(turn: Turn, plans: Plans) -> int:
    return plans.open_session if turn.is_detached else turn.session_id


def _name(arguments: JsonIn) -> str:
    return text.one_line(arguments["name"], 40)
