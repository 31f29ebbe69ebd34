"""How a run's start and end are put to a model or a host."""

from typing import TYPE_CHECKING

from system import jsontext, text
from system.errors import Failure

if TYPE_CHECKING:
    from apps.runtime.records import Crash
    from apps.runtime.run import Run
    from apps.runtime.supervisor import Supervisor

MAX_RESULT_BYTES = 4096

_STATE_LOST = "claw.state was not kept. It lasts for a scheduled or a saved script, not in tmp."
_HINTS = {
    "starting": "It has not reached claw.run(). Use ui.every, not a loop, and end with claw.run().",
    "asking": "It waits for the user to allow this on the screen. Tell them.",
    "finished": "It ended without making a widget.",
}


def describe(run: Run) -> dict[str, object]:
    result: dict[str, object] = {
        "name": run.name,
        "generation": run.generation,
        "revision": run.revision,
        "state": run.state,
        "ready": run.state == "ready",
        "foreground": run.is_shown,
    }
    details: dict[str, object]
    details = {"crash": run.crash or run.stall, "asking": run.asking, "output": run.log.text}
    details["hint"] = _HINTS.get("asking" if run.asking else run.state)
    return result | {key: value for key, value in details.items() if value}


def stop(apps: Supervisor) -> dict[str, object]:
    run = apps.current
    if not run:
        raise Failure("not_running", "no app is running.")
    run.stop()
    return {"stopped": True, "name": run.name, "generation": run.generation}


def fault(crash: Crash) -> str:
    file = crash["file"] + ", " if "file" in crash else ""
    return crash["error"] + (f" ({file}line {crash['line']})" if crash["line"] else "")


def returned(run: Run) -> dict[str, object]:
    told: dict[str, object] = {"warning": _STATE_LOST} if run.has_lost_state else {}
    if run.result is None:
        return told
    written = jsontext.dumps(run.result)
    if len(written.encode()) > MAX_RESULT_BYTES:
        return told | {"result": text.clip(written, MAX_RESULT_BYTES), "result_truncated": True}
    return told | {"result": run.result}
