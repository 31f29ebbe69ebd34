"""app_read, app_write, app_edit and app_plan_request: how the model makes and changes an app."""

from typing import TYPE_CHECKING

from apps.runtime.app_files import MAIN
from apps.runtime.library import MAX_SOURCE_BYTES, revision
from firmware.features.app_making import receipts
from firmware.features.app_making.batches import batch_of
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
_FILE = schema.string("In the app's folder. Default: main.py")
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

        name, file, library = arguments["name"], _file(arguments), sources.library
        source, previous = sources.read(name, file), sources.previous(name, file)
        is_code = file.endswith(".py")
        if not is_code and (b"\0" in source[:1024] or len(source) > MAX_SOURCE_BYTES):
            raise ToolError(f"not_text: {file} is not text of at most {MAX_SOURCE_BYTES} bytes.")
        action = arguments.get("action", "outline" if is_code else "full")
        view = reading.read(source, action, arguments)
        if library.folder(name):
            view |= {"file": file, "has_previous": previous is not None}
            view |= {"files": dict(library.files(name))} if action == "outline" else {}
        elif previous is not None:
            view["previous_revision"] = revision(previous)
        return view | {"name": name, "revision": library.revision_of(name)}

    line = schema.integer(1, MAX_SOURCE_BYTES)
    return Tool(
        "app_read",
        "An app's source and revision. The default action is outline, which lists its files too.",
        schema.record(
            "name",
            name=schema.string(),
            file=_FILE,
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
        name, file, session_id = arguments["name"], _file(arguments), _session_of(turn, plans)
        batch = batch_of(turn, name)
        expected = batch.expected(arguments.get("expected_revision") or None)
        if not sources.exists(name):
            plans.require(session_id, name)
            if file != MAIN:
                raise ToolError(f"no_main: write {MAIN} first, and then the other files.")
            expected = None
        result = await sources.write(name, arguments["source"], expected, file, file in batch.files)
        batch.note(file, result)
        if result["replaced"] is None:
            plans.fulfil(session_id, name)
        return result

    return Tool(
        "app_write",
        "Saves a whole file of an app. A new app needs a confirmed plan, no expected_revision, and "
        "main.py first. Read app_design reference first. After each change: app_start, ui_inspect "
        "check, try it with tap or swipe, app_last_crash, then answer.",
        schema.record(
            "name source",
            name=schema.string(),
            file=_FILE,
            source=schema.string(),
            expected_revision=_REVISION,
        ),
        lambda arguments: Action(
            WRITE, "Save the app " + _name(arguments), text=arguments["source"], receipt=_changed
        ),
        run,
    )


def _edit(sources: AppSources) -> Tool:
    def assess(arguments: JsonIn) -> Action:
        is_whole = "old" in arguments and "new" in arguments
        others = [each for each in ("restore", "remove") if arguments.get(each)]
        if (len(others) > 1 or filled(arguments, "old", "new")) if others else not is_whole:
            raise ToolError("bad_arguments: give old and new, or else restore or remove alone.")
        return Action(
            WRITE,
            "Edit the app " + _name(arguments),
            text=arguments.get("new") or None,
            receipt=_changed,
        )

    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        name, file = arguments["name"], _file(arguments)
        batch = batch_of(turn, name)
        expected = batch.expected(arguments["expected_revision"])
        if arguments.get("restore"):
            return batch.note(file, sources.restore(name, expected, file))
        if arguments.get("remove"):
            return batch.note(file, sources.remove(name, expected, file))
        old, new, goes_on = arguments["old"], arguments["new"], file in batch.files
        return batch.note(file, await sources.edit(name, old, new, expected, file, goes_on))

    return Tool(
        "app_edit",
        "Replaces the one place where old stands, restores the file's previous version, or removes "
        "the file. Several calls in one reply take the same revision, and apply in order.",
        schema.record(
            "name expected_revision",
            name=schema.string(),
            file=_FILE,
            expected_revision=_REVISION,
            old=schema.string(),
            new=schema.string(),
            restore={"type": "boolean"},
            remove={"type": "boolean"},
        ),
        assess,
        run,
    )


def _changed(result: JsonIn) -> Receipt:
    """The gate revises it as the checks come in."""
    return receipts.of_change(result["name"], result["name"])


def _session_of(turn: Turn, plans: Plans) -> int:
    return plans.open_session if turn.is_detached else turn.session_id


def _file(arguments: JsonIn) -> str:
    return str(arguments.get("file") or MAIN)


def _name(arguments: JsonIn) -> str:
    return text.one_line(arguments["name"], 40)
