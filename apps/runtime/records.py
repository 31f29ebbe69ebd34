"""What the device keeps about each app, beside its source."""

import binascii
import hashlib
from typing import TYPE_CHECKING, Any, TypedDict

from system import files, log
from system.errors import explain
from system.stored import SYSTEM, Stored

if TYPE_CHECKING:

    class Crash(TypedDict):
        app: str
        generation: int
        revision: str
        error: str
        line: int | None
        traceback: str


FOLDER = SYSTEM + "/apps"
FORMAT = 1
APP_STATE = Stored(FOLDER, version=1, ending=".state.json", is_portable=True)
CRASHES_TO_SKIP = 3
MAX_GRANTS = 16  # Past it the oldest lapses, and the app asks again.


def state_path(name: str) -> str:
    return f"{FOLDER}/{name}.state.json"


def digest(source: bytes) -> str:
    """Ties grants to one source. Anyone can make a second source with the same revision."""
    return binascii.hexlify(hashlib.sha256(source).digest()).decode()


class Record:
    """Read afresh at each use, so that a running app and Settings never disagree."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._path = f"{FOLDER}/{name}.json"

    def get(self, key: str) -> Any:
        return self._load().get(key)

    def update(self, **changes: Any) -> None:
        files.make_folders(FOLDER)
        files.save_record(self._path, FORMAT, self._load() | changes)

    def erase(self) -> None:
        files.remove(self._path)
        files.remove(state_path(self._name))

    def grants(self, source_digest: str) -> list[str]:
        fields = self._load()
        return fields.get("grants", []) if fields.get("granted_to") == source_digest else []

    def set_grants(self, source_digest: str, grants: list[str]) -> None:
        self.update(granted_to=source_digest, grants=grants[-MAX_GRANTS:])

    def crashes_in_a_row(self, revision: str) -> int:
        fields = self._load()
        is_same_source = (fields.get("crash") or {}).get("revision") == revision
        return fields.get("crashes", 0) if is_same_source else 0

    def note_end(self, revision: str, crash: Crash | None) -> None:
        """Writes nothing for an app that keeps running well."""
        try:
            crashes = self.crashes_in_a_row(revision)
            if crash:
                self.update(crash=crash, crashes=crashes + 1)
            elif crashes:
                self.update(crashes=0)
        except OSError as error:
            log.warning(f"the end of {self._name} was not recorded: {explain(error).message}")

    def _load(self) -> dict[str, Any]:
        return files.load_or_set_aside(self._path, FORMAT) or {}
