"""A script that a tool was asked to run."""

import binascii
from typing import TYPE_CHECKING, Callable

if TYPE_CHECKING:
    from agent.turn import Turn
    from apps.runtime.run import Run
    from apps.runtime.supervisor import Supervisor
    from system.shapes import JsonIn

TEMPORARY_FOLDER = "/flash/tmp"


class ScriptRequest:
    """Its source, what it is given, and who asked."""

    def __init__(self, source: bytes, options: JsonIn, turn: Turn) -> None:
        self.permissions: list[str] = options.get("permissions", [])
        self.timeout_ms: int | None = options.get("timeout_ms")
        self.caller = turn.caller
        self._source = source
        self._args = options.get("args")
        self._session_id = turn.session_id
        self._state_name = state_name(options.get("save_as") or options.get("path", ""))

    def launch(
        self, apps: Supervisor, name: str, on_output: Callable[[str], object] | None = None
    ) -> Run:
        run = apps.launch_script(
            self._source, name, self._args, self.timeout_ms, on_output, self.permissions
        )
        run.caller, run.session_id, run.state_name = self.caller, self._session_id, self._state_name
        return run


def state_name(path: str) -> str:
    """Empty for a script with no lasting file. No app's name has a dot."""
    is_lasting = path.endswith(".py") and not path.startswith(TEMPORARY_FOLDER + "/")
    return f"script.{binascii.crc32(path.encode()):08x}" if is_lasting else ""
