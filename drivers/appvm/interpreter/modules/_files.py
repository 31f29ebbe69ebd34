"""A run's own folder, as the firmware serves it. apps/runtime/own_folder.py gives the format."""

import sys

import _host

MODULES = "claw collections json math random re struct sys time"
MAX_SOURCE_BYTES = 64 * 1024
BOM = b"\xef\xbb\xbf"


class FileNotFoundError(OSError):
    """The run's folder has no such file."""


def begin(entry: str) -> None:
    """As in Python, a module beside the first file comes before a built-in one."""
    beside = entry.rpartition("/")[0]
    sys.path[:0] = [beside, ""] if beside else [""]


def kind(path: str) -> str:
    """Either "file" or "folder", or empty if there is nothing."""
    return {b"f": "file", b"d": "folder"}.get(_ask(-1, path)[:1], "")


def size(path: str) -> int:
    return int(_expect(b"f", -1, path))


def piece(path: str, offset: int) -> bytes:
    """Empty at the file's end."""
    return _expect(b"f", offset, path)


def names(folder: str) -> list[str]:
    return _expect(b"d", 0, folder).decode().splitlines()


def inner(path: str) -> str:
    """From the folder's root, without . or .."""
    parts: list[str] = []
    for part in path.split("/"):
        if part == "..":
            del parts[-1:]
        elif part not in ("", "."):
            parts.append(part)
    return "/".join(parts)


def source(path: str) -> bytes:
    total, data = size(path), b""
    if total > MAX_SOURCE_BYTES:
        raise ImportError(f"{path} is over {MAX_SOURCE_BYTES} bytes")
    while len(data) < total and (more := piece(path, len(data))):
        data += more
    try:
        data.decode()
    except UnicodeError:
        raise ImportError(path + " is not UTF-8. Save it with that encoding")
    return data[len(BOM) :] if data.startswith(BOM) else data


def refuse_import(name: str) -> None:
    own = names(sys.path[0]) if sys.path and kind(sys.path[0]) == "folder" else []
    modules = " ".join([each[:-3] for each in own if each.endswith(".py")])
    known = MODULES + (". Its own: " + modules if modules else "")
    raise ImportError(f"no module named '{name}'. There are: {known}")


def _ask(offset: int, path: str) -> bytes:
    return _host.read(f"{offset} {path}")


def _expect(letter: bytes, offset: int, path: str) -> bytes:
    answer = _ask(offset, path)
    found = answer[:1]
    if found == letter:
        return answer[1:]
    if found == b"e":
        raise OSError(answer[1:].decode())
    if found == b"n":
        raise FileNotFoundError(f"there is no {path} in its own folder, and it can read no other")
    if not found:
        raise FileNotFoundError("only an app or a skill that is a folder has files: use claw.state")
    raise OSError(f"{path} is {'a' if found == b'd' else 'not a'} folder")
