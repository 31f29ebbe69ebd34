"""subagent, spawn and spawn_status: hand a task to a subagent."""

from typing import TYPE_CHECKING

from agent.receipts import LATER, Receipt, quoted
from firmware.features.subagents.subagents import MAX_TIME_S
from system import text
from tools_registry import schema
from tools_registry.tool import READ, Action, Group, Tool, ToolError

if TYPE_CHECKING:
    from agent.turn import Turn
    from firmware.features.subagents.subagents import Subagent, Subagents
    from system.shapes import JsonIn, JsonOut

MAX_TASK_BYTES = 16 * 1024
MAX_RESULT_BYTES = 8 * 1024


def group(subagents: Subagents) -> Group:
    def start(arguments: JsonIn, turn: Turn, is_background: bool) -> Subagent:
        task = arguments["task"].strip()
        if not 0 < len(task.encode()) <= MAX_TASK_BYTES:
            raise ToolError(f"bad_arguments: task holds 1 to {MAX_TASK_BYTES} bytes.")
        label = text.one_line(arguments.get("label") or task, 60)
        timeout_s = arguments.get("timeout_s", MAX_TIME_S)
        turn.save()  # This call only reads, but the subagent's may not.
        return subagents.start(_parent(turn), task, label, timeout_s, is_background)

    async def wait(arguments: JsonIn, turn: Turn) -> JsonOut:
        child = start(arguments, turn, is_background=False)
        await child.ended.wait()
        if child.status != "done":
            raise ToolError(f"subagent_{child.status}: {child.result}")
        return _collect(child, turn)

    async def spawn(arguments: JsonIn, turn: Turn) -> JsonOut:
        return _describe(start(arguments, turn, is_background=True))

    async def status(arguments: JsonIn, turn: Turn) -> JsonOut:
        children = {
            child.id: child
            for child in subagents.of(_parent(turn).session_id)
            if child.is_background
            and (turn.caller.sees_private or not child.parent.caller.sees_private)
        }
        if "task_id" not in arguments:
            return {"tasks": [_describe(children[id]) for id in sorted(children)]}
        if arguments["task_id"] not in children:
            raise ToolError("not_found: leave out task_id to list this conversation's tasks.")
        child = children[arguments["task_id"]]
        if arguments.get("stop"):
            child.run.cancel()
        if arguments.get("stop") or arguments.get("wait"):
            await child.ended.wait()
        return _collect(child, turn) if child.ended.is_set() else _describe(child)

    def assess(arguments: JsonIn) -> Action:
        return Action(READ, "Use a subagent")  # Each of its own calls is judged as it comes.

    def assess_spawn(arguments: JsonIn) -> Action:
        return Action(READ, "Use a subagent", receipt=_started)

    flag = {"type": "boolean"}
    task = schema.record(
        "task",
        task=schema.string("All that it needs to know: it sees none of this conversation"),
        label=schema.string(),
        timeout_s=schema.integer(1, MAX_TIME_S),
    )
    query = schema.record(task_id=schema.integer(1, 2**30 - 1), wait=flag, stop=flag)
    later = "Start a subagent in the background. The user gets any result that you leave."
    tools = [
        Tool("subagent", "Have a subagent do a task, and wait for its result.", task, assess, wait),
        Tool("spawn", later, task, assess_spawn, spawn),
        Tool("spawn_status", "List background tasks, or get or stop one.", query, assess, status),
    ]
    # A subagent has its parent's caller, and so sees no more than its parent does.
    return Group(
        "agents", "hand a long task to a subagent", [each.open_to_guests() for each in tools]
    )


def _parent(turn: Turn) -> Turn:
    if not turn.session_id:
        raise ToolError("no_turn: a subagent works only for a turn. Ask the agent instead.")
    return turn


def _describe(child: Subagent) -> dict[str, object]:
    return {"task_id": child.id, "label": child.label, "status": child.status}


def _started(result: JsonIn) -> Receipt:
    words = "Started the background task " + quoted(result["label"])
    return Receipt(words, LATER, f"task {result['task_id']}")


def _collect(child: Subagent, turn: Turn) -> dict[str, object]:
    """What it did now counts as this turn's, as it will make no report of its own."""
    turn.receipts.drop(f"task {child.id}")
    if not child.is_collected and child.run.turn.receipts is not turn.receipts:
        turn.receipts.take_over(child.run.turn.receipts)
    child.is_collected = True
    return _describe(child) | {"result": text.clip(child.result, MAX_RESULT_BYTES)}
