"""Python's `os.path`."""

import _files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def join(first: Any, *others: Any) -> str:
    path = str(first)
    for other in map(str, others):
        is_ready = not path or path.endswith("/")
        path = other if other.startswith("/") else path + other if is_ready else f"{path}/{other}"
    return path


def split(path: Any) -> tuple[str, str]:
    head, slash, tail = str(path).rpartition("/")
    return head.rstrip("/") or slash, tail


def dirname(path: Any) -> str:
    return split(path)[0]


def basename(path: Any) -> str:
    return split(path)[1]


def splitext(path: Any) -> tuple[str, str]:
    stem, dot, ending = str(path).rpartition(".")
    return (
        (stem, dot + ending) if basename(stem).strip(".") and "/" not in ending else (str(path), "")
    )


def abspath(path: Any) -> str:
    return "/" + _files.inner(str(path))


def normpath(path: Any) -> str:
    return abspath(path) if isabs(path) else _files.inner(str(path)) or "."


def isabs(path: Any) -> bool:
    return str(path).startswith("/")


def exists(path: Any) -> bool:
    return bool(_files.kind(str(path)))


def isfile(path: Any) -> bool:
    return _files.kind(str(path)) == "file"


def isdir(path: Any) -> bool:
    return _files.kind(str(path)) == "folder"


def getsize(path: Any) -> int:
    return _files.size(str(path))


realpath, expanduser = abspath, str
