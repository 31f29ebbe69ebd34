"""Python without a screen: a run that is waited for, or a job in the background."""

import os
from typing import TYPE_CHECKING

from apps.runtime import records
from apps.runtime.library import MAX_SOURCE_BYTES, plain
from apps.runtime.outcomes import fault, returned
from firmware.features.scripts.jobs import ScriptJobs
from firmware.features.scripts.request import TEMPORARY_FOLDER, ScriptRequest, state_name
from system import files, text
from system.card import SKILLS
from system.errors import Failure

if TYPE_CHECKING:
    from apps.runtime.supervisor import Supervisor
    from system.card import Card
    from system.shapes import JsonOut

DEFAULT_TIMEOUT_MS = 30_000
MAX_OUTPUT_BYTES = 4096
MAX_LAST_WORDS_BYTES = 1000
MAX_PATH_BYTES = 200
MAX_PATH_DEPTH = 11
_OWN_FOLDERS = ("/flash/scripts", TEMPORARY_FOLDER)
_READABLE_FOLDERS = ("/flash/apps", "/flash/skills", SKILLS) + _OWN_FOLDERS


class Scripts:
    """The scripts' files, their runs and their jobs."""

    def __init__(self, apps: Supervisor, card: Card) -> None:
        self._apps = apps
        self._card = card
        self.jobs = ScriptJobs(apps)
        files.make_folders(TEMPORARY_FOLDER)
        for name in os.listdir(TEMPORARY_FOLDER):
            files.remove_tree(f"{TEMPORARY_FOLDER}/{name}")
        files.watch(_forget_if_gone)

    def load(self, path: str) -> str:
        _check_path(path, _READABLE_FOLDERS)
        if not path.startswith(SKILLS):
            return _read(path)
        with self._card:
            return _read(path)

    def save(self, path: str, source: str) -> None:
        _check_path(path, _OWN_FOLDERS)
        data = plain(source.encode())
        files.make_folders(path.rpartition("/")[0])
        files.write_atomic(path, data)

    async def run(self, request: ScriptRequest) -> JsonOut:
        timeout_ms = request.timeout_ms = request.timeout_ms or DEFAULT_TIMEOUT_MS
        printed = bytearray()

        def keep(piece: str) -> None:
            if len(printed) <= MAX_OUTPUT_BYTES:
                printed.extend(piece.encode())

        await self._apps.make_room()
        run = await request.launch(self._apps, "script", keep).wait()
        if run.state == "finished":
            output = text.clip(str(printed, "utf-8"), MAX_OUTPUT_BYTES, "")
            is_cut = len(printed) > MAX_OUTPUT_BYTES
            return {"output": output, "stdout_truncated": is_cut} | returned(run)
        if run.shell and run.crash and run.crash["error"].startswith("SystemExit"):
            output = text.clip(str(printed, "utf-8"), MAX_OUTPUT_BYTES)
            status = run.crash["error"].partition(" ")[2]
            raise Failure("script_failed", f"it exited with: {status}\nIt printed:\n{output}")
        tail = run.log.since(max(0, run.log.total - MAX_LAST_WORDS_BYTES))[0]
        tail = "\nIt last printed:\n" + tail if tail else ""
        if run.state == "timeout":
            raise Failure("timeout", f"the script was stopped after {timeout_ms} ms.{tail}")
        raise Failure("script_failed", (fault(run.crash) if run.crash else "stopped") + tail)


def _read(path: str) -> str:
    if not files.exists(path) or files.is_folder(path):
        raise Failure("not_found", f"there is no script {path}.")
    with open(path, "rb") as file:
        return plain(file.read(MAX_SOURCE_BYTES + 1)).decode()


def _forget_if_gone(path: str, only_grew: bool) -> None:
    if (name := state_name(path)) and not files.exists(path):
        records.erase_state(name)


def _check_path(path: str, folders: tuple[str, ...]) -> None:
    is_plain = "\\" not in path and all(part.strip(". ") for part in path.split("/")[1:])
    is_short = len(path.encode()) <= MAX_PATH_BYTES and path.count("/") <= MAX_PATH_DEPTH
    is_inside = any(path.startswith(folder + "/") for folder in folders)
    if is_plain and is_short and is_inside and path.endswith(".py") and min(path) >= " ":
        return
    limits = f"at most {MAX_PATH_BYTES} bytes and {MAX_PATH_DEPTH} levels"
    raise Failure("bad_path", f"a script is a .py file under {', '.join(folders)}: {limits}.")
