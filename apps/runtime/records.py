"""What the device keeps about each app, beside its source."""

import binascii
import hashlib
from typing import TYPE_CHECKING, NotRequired, TypedDict

from system import files, log
from system.errors import explain
from system.stored import SYSTEM, Stored
from tools_registry.tool import SENSITIVE, Action

if TYPE_CHECKING:
    from system.shapes import JsonIn

    class Crash(TypedDict):
        app: str
        generation: int
        revision: str
        error: str
        file: NotRequired[str]  # That the line is in, if the app is a folder.
        line: int | None
        traceback: str


FOLDER = SYSTEM + "/apps"
APP_STATE = Stored(FOLDER, version=1, ending=".state.json", is_portable=True)
APP_RECORDS = Stored(FOLDER, version=1, ending=".json", is_portable=True)
FILES = "/flash/data/apps"  # A folder for each app, of what it has written.
AUDITED_AS = "app_permission"
CRASHES_TO_SKIP = 3
MAX_GRANTS = 16  # Past it the oldest lapses, and the app asks again.


def state_file(name: str) -> Stored:
    return Stored(f"{FOLDER}/{name}{APP_STATE.ending}", APP_STATE.version)


def recent_state_file(name: str) -> Stored:
    return state_file(name + ".recent")  # No app's name has a dot.


def erase_state(name: str) -> None:
    files.remove(state_file(name).path)
    files.remove(recent_state_file(name).path)


def permission_action(name: str, wishes: list[str]) -> Action:
    """As the audit log has it, under AUDITED_AS."""
    return Action(SENSITIVE, f"Let the app {name} {'; '.join(wishes)}")


def digest(source: bytes) -> str:
    """Ties grants to one source. Anyone can make a second source with the same revision."""
    return binascii.hexlify(hashlib.sha256(source).digest()).decode()


class Record:
    """An app's grants and crashes, read at each use so that a run and Settings never disagree."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._file = Stored(f"{FOLDER}/{name}.json", version=1)

    def load(self) -> JsonIn:
        return self._file.load()

    def update(self, **changes: object) -> None:
        files.make_folders(FOLDER)
        self._file.save(self.load() | changes)

    def erase(self) -> None:
        files.remove(self._file.path)
        erase_state(self._name)
        files.remove_tree(f"{FILES}/{self._name}")

    def grants(self, source_digest: str) -> list[str]:
        fields = self.load()
        return fields.get("grants", []) if fields.get("granted_to") == source_digest else []

    def set_grants(self, source_digest: str, grants: list[str]) -> None:
        self.update(granted_to=source_digest, grants=grants[-MAX_GRANTS:])

    def crashes_in_a_row(self, revision: str) -> int:
        fields = self.load()
        is_same_source = (fields.get("crash") or {}).get("revision") == revision
        return fields.get("crashes", 0) if is_same_source else 0

    def note_end(self, revision: str, crash: Crash | None, counts: bool) -> None:
        """Writes nothing for an app that keeps running well."""
        try:
            crashes = self.crashes_in_a_row(revision)
            if crash:
                self.update(crash=crash, crashes=crashes + counts)
            elif crashes:
                self.update(crashes=0)
        except OSError as error:
            log.warning(f"the end of {self._name} was not recorded: {explain(error).message}")
