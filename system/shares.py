"""What the owner has shared with guests. Everything else is private."""

from typing import Callable

from system import files
from system.stored import SYSTEM, Stored

_FILE = Stored(SYSTEM + "/shared.json", version=1)


class Shareable:
    """A file or a folder that can be shared, and what a person calls such a thing."""

    def __init__(self, kind: str, path: str) -> None:
        self.kind = kind
        self.path = path


class Shares:
    """The shared files and folders. A feature that has some to offer adds to `listers`."""

    def __init__(self) -> None:
        self.paths: list[str] = _FILE.load().get("paths", [])
        self.listers: list[Callable[[], list[Shareable]]] = []
        files.watch(self._drop_if_gone)

    def candidates(self) -> list[Shareable]:
        return [each for lister in self.listers for each in lister()]

    def set(self, path: str, is_shared: bool) -> None:
        paths = [other for other in self.paths if other != path] + [path] * is_shared
        _FILE.save({"paths": paths})
        self.paths = paths

    def _drop_if_gone(self, path: str, only_grew: bool) -> None:
        """Or a private file that later takes its name would be shared."""
        if path in self.paths and not files.exists(path):
            self.set(path, False)
