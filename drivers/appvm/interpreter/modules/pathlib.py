"""Python's `pathlib`, over the run's own folder."""

import os
from os import path as _path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Path:
    def __init__(self, *parts: Any) -> None:
        whole = _path.join("", *parts)
        names = tuple([name for name in whole.split("/") if name not in ("", ".")])
        root = "/" if whole.startswith("/") else ""
        self._text = root + "/".join(names) or "."
        self.parts = (root,) + names if root else names
        self.name = names[-1] if names else ""
        self.stem, self.suffix = _path.splitext(self.name)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"PosixPath({self._text!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Path) and self.parts == other.parts

    def __lt__(self, other: Any) -> bool:
        return bool(self.parts < other.parts)

    def __hash__(self) -> int:
        return hash(self._text)

    def joinpath(self, *others: Any) -> Any:
        return Path(self, *others)

    __truediv__, as_posix = joinpath, __str__

    def __rtruediv__(self, other: Any) -> Any:
        return Path(other, self)

    @staticmethod
    def cwd() -> Any:
        return Path("/")

    @property
    def parent(self) -> Any:
        return Path(_path.dirname(self._text))

    @property
    def parents(self) -> list[Any]:
        return [self.parent] + self.parent.parents if self.name else []

    def resolve(self) -> Any:
        return Path(_path.abspath(self._text))

    absolute = resolve

    def expanduser(self) -> Any:
        return self

    def with_name(self, name: str) -> Any:
        return self.parent / name

    def with_suffix(self, suffix: str) -> Any:
        return self.parent / (self.stem + suffix)

    def relative_to(self, other: Any) -> Any:
        start = Path(other).parts
        if self.parts[: len(start)] != start:
            raise ValueError(f"{self} is not in {other}")
        return Path(*self.parts[len(start) :])

    exists, is_file, is_dir, is_absolute = _path.exists, _path.isfile, _path.isdir, _path.isabs
    mkdir = os.makedirs

    def open(self, mode: str = "r", **options: Any) -> Any:
        return open(self._text, mode, **options)

    def read_text(self, *_: Any, **__: Any) -> Any:
        return self.open().read()

    def read_bytes(self) -> Any:
        return self.open("rb").read()

    def write_text(self, data: Any, *_: Any, **__: Any) -> Any:
        with self.open("w") as file:
            return file.write(data)

    write_bytes = write_text

    def iterdir(self) -> Any:
        return (self / name for name in os.listdir(self._text))

    def glob(self, pattern: str) -> Any:
        import re

        first, _, rest = pattern.partition("/")
        if first == "**":
            yield from self.glob(rest or "*")
        wanted = re.escape(first).replace("\\*", ".*").replace("\\?", ".")
        for child in self.iterdir() if _path.isdir(self._text) else ():
            if first == "**":
                yield from child.glob(pattern) if child.is_dir() else ()
            elif re.fullmatch(wanted, child.name):
                yield from child.glob(rest) if rest else (child,)

    def rglob(self, pattern: str) -> Any:
        return self.glob("**/" + pattern)


PurePath = PosixPath = Path
