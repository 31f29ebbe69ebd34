"""The one folder that a run may read: its modules and its data.

A request is "OFFSET PATH". The answer is a letter and a body: `f` and a piece of the file, `d` and
a name on each line, `n` for nothing there, or `e` and why not. An offset of -1 asks only what is
there, and gives a file's size. drivers/appvm/interpreter/modules/_files.py is the other end.
"""

from apps.runtime import digests
from system import files, folders, text
from system.errors import Failure, explain

PIECE_BYTES = 16 * 1024
MAX_PATH_BYTES = 256
MAX_LISTED = 400


class OwnFolder:
    """To the run it is both "/" and the working folder. `entry` is the file that it starts from.

    `digests`, if given, has every file as it was when the run was allowed what it may do.
    """

    def __init__(self, root: str, entry: str, digests: dict[str, bytes] | None = None) -> None:
        self.root = root
        self.entry = entry
        self._digests = digests
        self._verified: set[str] = set()
        self._served = {entry}

    def has_served(self, path: str) -> bool:
        return path in self._served

    def notice(self, path: str, only_grew: bool) -> None:
        if (path + "/").startswith(self.root + "/"):
            self._verified.clear()

    def locate(self, path: str) -> str:
        """Where a file of its own is. Raises if there is none, or it has changed meanwhile."""
        inner = self._inner(path)
        real = f"{self.root}/{inner}"
        if not inner or not files.exists(real) or files.is_folder(real):
            raise Failure("not_found", f"its folder has no file {text.one_line(path, 80)}.")
        self._verify(inner)
        return real

    def answer(self, request: bytes) -> bytes:
        try:
            offset, _, path = request.decode().partition(" ")
            return self._answer(int(offset), path)
        except (ValueError, OverflowError):
            return b"ethat is not a path"
        except (Failure, OSError) as error:
            return b"e" + explain(error).message.encode()

    def _answer(self, offset: int, path: str) -> bytes:
        inner = self._inner(path)
        real = f"{self.root}/{inner}".rstrip("/")
        if inner is None or (size := files.size(real)) is None:
            return b"n"
        if files.is_folder(real):
            names = [] if offset < 0 else files.names(real)[:MAX_LISTED]
            return (
                b"d" + "\n".join([each for each in names if not folders.is_hidden(each)]).encode()
            )
        if offset < 0:
            return b"f" + str(size).encode()
        self._verify(inner)
        if inner.endswith(".py"):
            self._served.add(inner)
        with open(real, "rb") as file:
            file.seek(min(offset, size))
            return b"f" + file.read(min(size, PIECE_BYTES))

    def _verify(self, inner: str) -> None:
        if self._digests is not None and inner not in self._verified:
            if self._digests.get(inner) != digests.fresh(f"{self.root}/{inner}"):
                raise Failure("changed", f"{inner} has changed since the app began. Open it again.")
            self._verified.add(inner)

    def _inner(self, path: str) -> str | None:
        """The path from the root, or None if it leads out of it or to what is hidden."""
        if len(path.encode()) > MAX_PATH_BYTES:
            return None
        if (path + "/").startswith(self.root + "/"):  # As a skill's instructions give it.
            path = path[len(self.root) :]
        parts: list[str] = []
        for part in path.split("/"):
            if part == ".." and parts:
                parts.pop()
            elif part not in ("", "."):
                # The card's FAT takes \ for /, and drops the spaces and dots at a name's ends.
                is_odd = "\\" in part or min(part) < " " or part != part.strip(". ")
                if is_odd or folders.is_hidden(part):
                    return None
                parts.append(part)
        return "/".join(parts)
