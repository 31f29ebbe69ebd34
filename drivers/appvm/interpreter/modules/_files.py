"""A run's own folder, as the firmware serves it. apps/runtime/own_folder.py gives the format."""

import _host
import usys

MODULES = (
    "abc argparse array base64 binascii bisect claw collections copy csv dataclasses datetime "
    "enum functools gc hashlib heapq html io itertools json math micropython operator os pathlib "
    "random re statistics string struct sys textwrap time typing urllib.parse __future__"
)
MAX_SOURCE_BYTES = 64 * 1024
STDIN = "<stdin>"
BOM = b"\xef\xbb\xbf"

given: dict[str, bytes] = {}  # Files that came with a script's command line, or that it wrote.
is_script = False  # Whether it was started as from a shell.


class FileNotFoundError(OSError):
    """The run's folder has no such file."""


def kind(path: str) -> str:
    """Either "file" or "folder", or empty if there is nothing."""
    if _given_in(path):
        return "folder"
    return {b"f": "file", b"d": "folder"}.get(_ask(-1, path)[:1], "")


def size(path: str) -> int:
    return int(_expect(b"f", -1, path))


def piece(path: str, offset: int) -> bytes:
    """Empty at the file's end."""
    return _expect(b"f", offset, path)


def names(folder: str) -> list[str]:
    found = _given_in(folder)
    if not found or _ask(-1, folder) == b"d":
        found.update(_expect(b"d", 0, folder).decode().splitlines())
    return sorted(found - {STDIN})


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
    beside = usys.path[0]
    own = names(beside) if kind(beside) == "folder" else []
    packages = [each for each in own if kind(f"{beside}/{each}/__init__.py")]
    modules = " ".join([each[:-3] for each in own if each.endswith(".py")] + packages)
    known = MODULES + (". Its own: " + modules if modules else "")
    raise ImportError(f"no module named '{name}'. There are: {known}")


def _ask(offset: int, path: str) -> bytes:
    data = given.get(inner(path)) if given else None
    if data is None:
        return _host.read(f"{offset} {path}")
    return b"f" + (str(len(data)).encode() if offset < 0 else data[offset : offset + 8192])


def _given_in(folder: str) -> set[str]:
    start = (inner(folder) + "/").lstrip("/") if given else ""
    return {path[len(start) :].partition("/")[0] for path in given if path.startswith(start)}


def _expect(letter: bytes, offset: int, path: str) -> bytes:
    answer = _ask(offset, path)
    found = answer[:1]
    if found == letter:
        return answer[1:]
    if found == b"e":
        raise OSError(answer[1:].decode())
    if found == b"n" or (is_script and not found):
        advice = ". Give it in script_run's files" if is_script else ""
        raise FileNotFoundError(f"no {path} in its own folder, and it can read no other{advice}")
    if not found:
        raise FileNotFoundError(
            "only an app or a skill that is a folder opens files: use claw.files"
        )
    raise OSError(f"{path} is {'a' if found == b'd' else 'not a'} folder")
