"""How a stored file is declared: its place, the version of its format, and its part in a backup."""

from typing import TYPE_CHECKING

from system import files

if TYPE_CHECKING:
    from system.shapes import JsonIn, JsonOut

SYSTEM = "/flash/system"  # Closed to tools, and to file transfer but for what is portable.
UNFINISHED_RESTORE = SYSTEM + "/restoring"  # There from a restore's first change to its last.


class Stored:
    """One file or, with `ending`, the files in the folder `path` whose names end so.

    `version` is 0 for plain text. A backup takes all that is outside SYSTEM, and from inside it
    only what `is_portable`, which holds no secret. It lists what it leaves out by `title`.
    """

    def __init__(
        self,
        path: str,
        version: int = 0,
        ending: str = "",
        is_portable: bool = False,
        title: str = "",
    ) -> None:
        self.path = path
        self.version = version
        self.ending = ending
        self.is_portable = is_portable
        self.title = title

    def load(self) -> JsonIn:
        """The one file's record, which is empty if there is none that can be read."""
        return files.load_or_set_aside(self.path, self.version) or {}

    def save(self, record: JsonOut) -> None:
        files.save_record(self.path, self.version, record)

    def covers(self, path: str) -> bool:
        if not self.ending:
            return path == self.path
        return path.rpartition("/")[0] == self.path and path.endswith(self.ending)

    def paths(self) -> list[str]:
        """Those that exist."""
        if not (self.ending and files.exists(self.path)):
            return [self.path] if files.exists(self.path) else []
        found = [f"{self.path}/{name}" for name in files.names(self.path)]
        return [path for path in found if self.covers(path)]
