"""The part of Python's `os` that looks at the run's own folder, which is also "/"."""

from os import path as path

import _files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

sep, linesep, name = "/", "\n", "posix"
environ: dict[str, str] = {}
getenv = environ.get


def getcwd() -> str:
    return "/"


def listdir(folder: Any = ".") -> list[str]:
    return _files.names(str(folder))


def walk(top: Any) -> Any:
    names = listdir(top)
    folders = [each for each in names if path.isdir(path.join(top, each))]
    yield str(top), folders, [each for each in names if each not in folders]
    for folder in folders:
        yield from walk(path.join(top, folder))


def makedirs(*_: Any, **__: Any) -> None:
    """A file that a script writes needs no folder."""
    if not _files.is_script:
        raise OSError("its own files are read-only")
