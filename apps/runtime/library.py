"""The apps on flash: one Python file each, which may begin with comments that describe it."""

from typing import TYPE_CHECKING

import _appvm

from apps.runtime.events import APP_DELETED, APPS_CHANGED
from system import files, text
from system.errors import Failure
from system.text import decode

if TYPE_CHECKING:
    from system.events import Events

FOLDER = "/flash/apps"
MAX_SOURCE_BYTES = 64 * 1024
MAX_NAME_CHARS = 32
MAX_HEADER_BYTES = 1024
MAX_TITLE_BYTES = 40
MAX_DECLARED = 8

_NAME_CHARS = "abcdefghijklmnopqrstuvwxyz0123456789_-"
# For an app that names no colour. White icons are legible on each.
_TILE_COLORS = (0x4A59E7, 0x0E8F7E, 0xC9571B, 0xB83A84, 0x7B4BD6, 0x1F7FC4, 0x3E8E35, 0xC23B4B)


def revision(source: bytes) -> str:
    return f"fnv1a32:{_appvm.fnv1a32(source):08x}"


def is_name(name: str) -> bool:
    return 0 < len(name) <= MAX_NAME_CHARS and all(char in _NAME_CHARS for char in name)


def runnable(source: bytes) -> bytes:
    """The source as the compiler takes it."""
    _check_size(len(source))
    try:
        source.decode()
    except UnicodeError:
        raise Failure("not_utf8", "the source is not UTF-8. Save it with that encoding.")
    return files.without_bom(source)


def unix(source: bytes) -> bytes:
    """Without a byte-order mark or carriage returns."""
    return files.without_bom(source).replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def plain(source: bytes) -> bytes:
    """The same, but refuses what is too large to run, or is not UTF-8."""
    return unix(runnable(source))


class AppInfo:
    """What an app's header says. A line that cannot be understood leaves its default."""

    def __init__(self, name: str, source: bytes) -> None:
        header = _header(source[:MAX_HEADER_BYTES])
        words = name.replace("_", " ").replace("-", " ")
        self.name = name
        self.title = text.one_line(header.get("title", ""), MAX_TITLE_BYTES)
        self.title = self.title or words[0].upper() + words[1:]
        self.icon = header.get("icon", "").lower()
        self.color = _TILE_COLORS[_appvm.fnv1a32(name.encode()) % len(_TILE_COLORS)]
        digits = header.get("color", "").lower().replace("0x", "").lstrip("#")
        if len(digits) == 6 and all(digit in "0123456789abcdef" for digit in digits):
            self.color = int(digits, 16)
        declared = [item.strip() for item in header.get("permissions", "").lower().split(",")]
        self.permissions = [_permission(item) for item in declared if item][:MAX_DECLARED]


class Library:
    """The apps' files."""

    def __init__(self, events: Events) -> None:
        self._events = events
        files.make_folders(FOLDER)

    def names(self) -> list[str]:
        stems = [file[:-3] for file in files.names(FOLDER) if file.endswith(".py")]
        return [stem for stem in stems if self.exists(stem)]

    def path(self, name: str) -> str:
        if not is_name(name):
            rule = f"1 to {MAX_NAME_CHARS} of a-z, 0-9, _ and -, without .py"
            raise Failure("bad_name", f"an app's name is {rule}.")
        return f"{FOLDER}/{name}.py"

    def exists(self, name: str) -> bool:
        return (
            is_name(name) and files.exists(self.path(name)) and not files.is_folder(self.path(name))
        )

    def require(self, name: str) -> str:
        """The path of an app that exists."""
        path = self.path(name)
        if not self.exists(name):
            raise Failure("not_found", f"there is no app named {name}.")
        return path

    def read(self, name: str) -> bytes:
        path = self.require(name)
        _check_size(files.size(path) or 0)
        with open(path, "rb") as file:
            return file.read()

    def info(self, name: str) -> AppInfo:
        with open(self.require(name), "rb") as file:
            return AppInfo(name, file.read(MAX_HEADER_BYTES))

    def write(self, name: str, source: bytes) -> None:
        _check_size(len(source))
        files.write_atomic(self.path(name), source)
        self._events.emit(APPS_CHANGED, {})

    def remove(self, name: str) -> None:
        files.remove(self.require(name))
        self._events.emit(APP_DELETED, {"name": name})
        self._events.emit(APPS_CHANGED, {})


def _check_size(size: int) -> None:
    if size > MAX_SOURCE_BYTES:
        raise Failure("too_large", f"the source holds at most {MAX_SOURCE_BYTES} bytes.")


def _permission(declared: str) -> str:
    """A site may be written as its address."""
    kind, _, scope = declared.partition(":")
    if kind.strip() in ("http", "https"):
        return "http:" + scope.split("//", 1)[-1].partition("/")[0].strip()
    return f"{kind.strip()}:{scope.strip()}" if scope else kind


def _header(start: bytes) -> dict[str, str]:
    fields = {}
    for line in unix(start).split(b"\n"):
        line = line.strip()
        if line and not line.startswith(b"#"):
            break
        key, _, value = decode(line[1:]).partition(":")
        fields[key.strip().lower()] = value.strip()
    return fields
