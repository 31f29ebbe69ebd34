"""A script that a tool was asked to run."""

import binascii
from typing import TYPE_CHECKING, Callable

from system import jsontext
from system.errors import Failure

if TYPE_CHECKING:
    from agent.turn import Turn
    from apps.runtime.own_folder import OwnFolder
    from apps.runtime.run import Run
    from apps.runtime.supervisor import Supervisor
    from system.shapes import JsonIn

TEMPORARY_FOLDER = "/flash/tmp"
MAX_INPUT_BYTES = 64 * 1024


class ScriptRequest:
    """Its source, what it is given, and who asked."""

    def __init__(self, source: bytes, options: JsonIn, turn: Turn) -> None:
        self.permissions: list[str] = options.get("permissions", [])
        self.timeout_ms: int | None = options.get("timeout_ms")
        self.caller = turn.caller
        self._source = source
        self._args = options.get("args")
        self._session_id = turn.session_id
        self._path = options.get("save_as") or options.get("path", "")
        self._shell = _command_line(source, options)

    def launch(
        self, apps: Supervisor, name: str, on_output: Callable[[str], object] | None = None
    ) -> Run:
        run = apps.launch_script(
            self._source,
            name,
            self._args,
            self.timeout_ms,
            on_output,
            self.permissions,
            _folder_of(self._path),
        )
        run.caller, run.session_id = self.caller, self._session_id
        run.state_name, run.shell = state_name(self._path), self._shell
        return run


def _folder_of(path: str) -> OwnFolder | None:
    """That of its skill or app, as /flash/skills/NAME. A script that lies loose has none."""
    from apps.runtime.own_folder import OwnFolder

    parts = path.split("/")
    return OwnFolder("/".join(parts[:4]), "/".join(parts[4:])) if len(parts) > 4 else None


def _command_line(source: bytes, options: JsonIn) -> bytes:
    """Empty unless it is given one, or is a file that was written for a shell."""
    is_for_shell = options.get("path") and (b"__main__" in source or b"argv" in source)
    if not (is_for_shell or any(options.get(name) for name in ("argv", "stdin", "files"))):
        return b""
    given = options.get("files", {})
    if not all(isinstance(each, str) for each in given.values()):
        raise Failure("bad_arguments", "files gives the text of each, as a string, by its name.")
    command = {"argv": options.get("argv", []), "stdin": options.get("stdin", ""), "files": given}
    calls_run = bool(options.get("args")) or not (is_for_shell or options.get("argv"))
    written = jsontext.dumps(command | {"calls_run": calls_run}).encode()
    if len(written) > MAX_INPUT_BYTES:
        raise Failure("too_large", f"argv, stdin and files hold at most {MAX_INPUT_BYTES} bytes.")
    return written


def state_name(path: str) -> str:
    """Empty for a script with no lasting file. No app's name has a dot."""
    is_lasting = path.endswith(".py") and not path.startswith(TEMPORARY_FOLDER + "/")
    return f"script.{binascii.crc32(path.encode()):08x}" if is_lasting else ""
