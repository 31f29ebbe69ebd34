"""What a VM reports of a fault, cut down to the app's own lines."""

from typing import TYPE_CHECKING, Protocol

from system import text

if TYPE_CHECKING:
    from apps.runtime.own_folder import OwnFolder
    from apps.runtime.records import Crash

    class Faulty(Protocol):
        name: str
        generation: int
        revision: str
        folder: OwnFolder | None


MAX_ERROR_BYTES = 400
MAX_TRACEBACK_BYTES = 1000
MAX_REPORT_BYTES = 4 * MAX_TRACEBACK_BYTES
NOT_RESPONDING = (
    "NotResponding: it ran for seconds without returning to claw.run(). "
    "End the loop, or do its work in steps with ui.every"
)
_FRAME = '  File "'


def described(run: Faulty, report: str) -> Crash:
    """`report` is a line for each frame, outermost first, and then the error."""
    lines, frames = report.split("\n"), []
    while len(lines) > 1 and lines[0].startswith(_FRAME):
        frames.append(lines.pop(0))
    own = [frame for frame in frames if _is_own(run, _file_of(frame))]
    digits = own[-1].partition('", line ')[2].partition(",")[0] if own else ""
    crash: Crash = {
        "app": run.name,
        "generation": run.generation,
        "revision": run.revision,
        "error": text.one_line(" ".join(lines), MAX_ERROR_BYTES).rstrip(":"),
        "line": int(digits) if digits.isdigit() else None,
        "traceback": text.clip("\n".join(frame.strip() for frame in own), MAX_TRACEBACK_BYTES),
    }
    if run.folder and own:
        crash["file"] = _file_of(own[-1])
    return crash


def _is_own(run: Faulty, file: str) -> bool:
    return run.folder.has_served(file) if run.folder else file == run.name + ".py"


def _file_of(frame: str) -> str:
    return frame[len(_FRAME) :].partition('", line ')[0]
