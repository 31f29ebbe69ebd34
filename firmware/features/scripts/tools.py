"""script_run and script_job: Python in a VM of its own, for what a model should not guess."""

from typing import TYPE_CHECKING, Callable

from agent.outside import PROGRAM_OUTPUT
from agent.receipts import LATER, Receipt
from apps.runtime.library import plain
from firmware.features.scripts.request import ScriptRequest
from system import text
from tools_registry import schema
from tools_registry.tool import (
    DESTRUCTIVE,
    READ,
    WRITE,
    Action,
    Group,
    Tool,
    ToolError,
    filled,
    require,
)

if TYPE_CHECKING:
    from agent.turn import Turn
    from firmware.features.scripts.scripts import Scripts
    from system.shapes import JsonIn, JsonOut

    Check = Callable[[list[str]], None]  # It refuses permissions that could never work.

MAX_WAIT_MS = 600_000
MAX_JOB_MS = 24 * 3600 * 1000
MAX_PERMISSIONS = 8
MAX_LABEL_BYTES = 64


def group(scripts: Scripts, check: Check) -> Group:
    tools = [_run(scripts, check), _job(scripts, check)]
    return Group("scripts", "run Python to calculate; background jobs", tools)


def _run(scripts: Scripts, check: Check) -> Tool:
    def assess(arguments: JsonIn) -> Action:
        return _assess_script(arguments, WRITE if arguments.get("save_as") else READ, check)

    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        return await scripts.run(_request(scripts, arguments, turn))

    parameters = schema.record(**_script_arguments(MAX_WAIT_MS, "Default 30000"))
    # Without files or permissions, a script can only calculate.
    calculating = schema.narrowed(parameters, "source args timeout_ms")
    return Tool(
        "script_run",
        "Runs MicroPython (source or path) and returns what it prints. If it defines run(args), "
        "also what that returns. It has claw and the common pure modules, such as re and "
        "datetime. It reads only its own folder. Floats have 7 digits; integers are exact.",
        parameters,
        assess,
        run,
    ).open_to_guests(parameters=calculating)


def _job(scripts: Scripts, check: Check) -> Tool:
    def assess(arguments: JsonIn) -> Action:
        action = arguments["action"]
        if action == "start":
            return _assess_script(arguments, WRITE, check)
        require(arguments, *(() if action == "list" else ("job_id",)))
        if action != "stop":
            return Action(READ, "Look at the jobs")
        about = f"script {arguments['job_id']}"
        return Action(WRITE, "Stop a job", receipt=Receipt("Stopped the " + about, about=about))

    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        action = arguments["action"]
        if action == "start":
            return scripts.jobs.start(_request(scripts, arguments, turn), arguments).describe()
        if action == "list":
            return {"jobs": [job.describe() for job in scripts.jobs.kept]}
        job = scripts.jobs.get(arguments["job_id"])
        if action == "stop":
            job.stop()
        if job.permissions:
            turn.outside.note(PROGRAM_OUTPUT)
        return job.report(arguments.get("since_seq", 0))

    return Tool(
        "script_job",
        "Scripts in the background. start takes script_run's arguments; get gives the output.",
        schema.record(
            "action",
            action=schema.choice("start", "get", "list", "stop"),
            job_id={"type": "integer"},
            since_seq=schema.integer(0, 1 << 30, "get: the last log_seq, for new output only"),
            name=schema.string(),
            exclusive=schema.string("One live job may hold a name, or this group"),
            replace={"type": "boolean", "description": "Stop the holder first"},
            **_script_arguments(MAX_JOB_MS, "Default: none"),
        ),
        assess,
        run,
    )


def _script_arguments(max_ms: int, default: str) -> JsonIn:
    needs = "For claw.http and claw.tools: http:HOST, tool:NAME"
    return {
        "source": schema.string(),
        "path": schema.string(),
        "args": {"type": "object"},
        "argv": {"type": "array", "items": schema.string(), "description": "As from a shell"},
        "stdin": schema.string(),
        "files": {"type": "object", "description": "Input for it to open: {name: text}"},
        "timeout_ms": schema.integer(1, max_ms, default),
        "permissions": {"type": "array", "items": schema.string(), "description": needs},
        "save_as": schema.string("Keeps source: /flash/scripts/X.py, or /flash/tmp/X.py"),
    }


def _assess_script(arguments: JsonIn, risk: str, check: Check) -> Action:
    if len(filled(arguments, "source", "path")) != 1:
        raise ToolError("bad_arguments: give either source or path.")
    permissions = arguments.get("permissions", [])
    labels = permissions + [arguments.get("name", ""), arguments.get("exclusive", "")]
    is_plain = all(label == text.one_line(label, MAX_LABEL_BYTES) for label in labels)
    if len(permissions) > MAX_PERMISSIONS or not is_plain:
        raise ToolError(
            f"bad_arguments: give at most {MAX_PERMISSIONS} permissions. Each, like a name, is "
            f"one line of at most {MAX_LABEL_BYTES} bytes."
        )
    check(permissions)
    summary = "Run " + text.one_line(arguments.get("path") or "a script", 80)

    def receipt(result: JsonIn) -> str | Receipt:
        return _receipt(arguments, result) if permissions or risk != READ else ""

    if not permissions:
        return Action(risk, summary, receipt=receipt)
    # The script is never asked again, so this one answer covers all that they allow.
    listed = ", ".join(sorted(permissions))
    return Action(
        DESTRUCTIVE,
        f"{summary} that may use: {listed}",
        listed,
        source=PROGRAM_OUTPUT,
        receipt=receipt,
    )


def _receipt(arguments: JsonIn, result: JsonIn) -> Receipt:
    permissions = sorted(arguments.get("permissions", ()))
    more = " that may use " + ", ".join(permissions) if permissions else ""
    more += ", and saved it as " + arguments["save_as"] if arguments.get("save_as") else ""
    if "job_id" in result:
        about = f"script {result['job_id']}"
        return Receipt(f"Started the background {about}{more}", LATER, about)
    return Receipt("Ran a script" + more)


def _request(scripts: Scripts, arguments: JsonIn, turn: Turn) -> ScriptRequest:
    source = scripts.load(arguments["path"]) if arguments.get("path") else arguments["source"]
    if arguments.get("save_as"):
        scripts.save(arguments["save_as"], source)
    return ScriptRequest(plain(source.encode()), arguments, turn)
