"""The apps on flash: each is NAME.py, or a folder with a main.py. First comments describe it."""

from typing import TYPE_CHECKING

import _appvm

from apps.runtime import app_files
from apps.runtime.app_files import MAIN
from apps.runtime.events import APP_DELETED, APPS_CHANGED
from system import files, folders, text
from system.errors import Failure
from system.ordering import ascending
from system.text import decode

if TYPE_CHECKING:
    from system.events import Events

FOLDER = "/flash/apps"
MAX_SOURCE_BYTES = app_files.MAX_SOURCE_BYTES
MAX_NAME_CHARS = 32
MAX_HEADER_BYTES = 1024
MAX_TITLE_BYTES = 40
MAX_VERSION_BYTES = 20
MAX_DECLARED = 8
_QUICK_BYTES = 32 * 1024  # Hashed in some 15 ms.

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
        self.version = text.one_line(header.get("version", ""), MAX_VERSION_BYTES)
        self.icon = header.get("icon", "").lower()
        self.color = _TILE_COLORS[_appvm.fnv1a32(name.encode()) % len(_TILE_COLORS)]
        digits = header.get("color", "").lower().replace("0x", "").lstrip("#")
        if len(digits) == 6 and all(digit in "0123456789abcdef" for digit in digits):
            self.color = int(digits, 16)
        declared = [item.strip() for item in header.get("permissions", "").lower().split(",")]
        self.permissions = [_permission(item) for item in declared if item][:MAX_DECLARED]


class Library:
    """The apps' files. Where there are both, the folder NAME is the app, and not NAME.py."""

    def __init__(self, events: Events) -> None:
        self._events = events
        if not files.exists(FOLDER):  # So it is a new device, and a deleted example stays deleted.
            from apps.runtime import examples

            examples.give(FOLDER)
        folders.recover(FOLDER)

    def names(self) -> list[str]:
        stems = {file[:-3] if file.endswith(".py") else file for file in files.names(FOLDER)}
        return [stem for stem in ascending(stems) if self.exists(stem)]

    def folder(self, name: str) -> str:
        """Empty for an app of one file."""
        return _home(name) if files.is_file(f"{_home(name)}/{MAIN}") else ""

    def path(self, name: str) -> str:
        """Of its main file."""
        return _home(name) + ("/" + MAIN if self.folder(name) else ".py")

    def exists(self, name: str) -> bool:
        return is_name(name) and files.is_file(self.path(name))

    def require(self, name: str) -> str:
        """The path of an app that exists."""
        if not files.is_file(path := self.path(name)):
            raise Failure("not_found", f"there is no app named {name}.")
        return path

    def files(self, name: str) -> list[tuple[str, int]]:
        """The path and size of each, in order. An app of one file has just main.py."""
        if folder := self.folder(name):
            return ascending(folders.walk(folder))
        return [(MAIN, files.size(self.require(name)) or 0)]

    def read(self, name: str, file: str = MAIN) -> bytes:
        path = self._existing(name, file)
        size = files.size(path) or 0
        if file.endswith(".py"):
            _check_size(size)
        else:
            app_files.check_fits([(MAIN, 0), (file, size)])
        with open(path, "rb") as stored:
            return stored.read()

    def info(self, name: str) -> AppInfo:
        with open(self.require(name), "rb") as file:
            return AppInfo(name, file.read(MAX_HEADER_BYTES))

    def digests(self, name: str) -> dict[str, bytes]:
        """Of each file in its folder, if it has one."""
        if not (folder := self.folder(name)):
            return {}
        from apps.runtime import digests

        return digests.of(folder, _paths(folder))

    def is_slow_to_read(self, name: str) -> bool:
        """Whether `digests` would hold up other tasks, unless `read_ahead` came first."""
        folder = self.folder(name)
        return bool(folder) and sum(size for _, size in folders.walk(folder)) > _QUICK_BYTES

    async def read_ahead(self, name: str) -> None:
        """Makes `digests` and all that rests on it quick. They report any fault."""
        if folder := self.folder(name):
            from apps.runtime import digests

            try:
                await digests.in_steps(folder, _paths(folder))
            except (Failure, OSError):
                pass

    def identity(self, name: str) -> bytes:
        """What its revision and grants are of. For an app of one file, that is its source."""
        return app_files.identity(self.read(name), self.digests(name))

    def revision_of(self, name: str) -> str:
        return revision(self.identity(name))

    def write(self, name: str, data: bytes, file: str = MAIN) -> None:
        """The other files stay. A second file makes a folder of an app that had one."""
        if folder := self.folder(name):
            others = [each for each in self.files(name) if each[0] != file]
            app_files.check_fits(others + [(file, len(data))])
            _store(f"{folder}/{file}", data)
        elif file == MAIN:
            _check_size(len(data))
            files.write_atomic(self.path(name), data)
        else:
            self.replace(name, {MAIN: self.read(name), file: data})
            return
        self._events.emit(APPS_CHANGED, {})

    def replace(self, name: str, contents: dict[str, bytes]) -> None:
        """Makes these all of the app's files, at once."""
        app_files.check_fits([(path, len(data)) for path, data in contents.items()])
        try:
            draft = self.draft(name)
            for path, data in contents.items():
                _store(f"{draft}/{path}", data)
            self.adopt(name)
        finally:
            self.discard(name)

    def draft(self, name: str) -> str:
        """An empty folder to fill, perhaps `adopt`, and `discard`. A restart clears it away."""
        self.discard(name)
        files.make_folders(_draft(name))
        return _draft(name)

    def adopt(self, name: str) -> None:
        """Makes the draft the app, before `discard`. A power cut leaves the old one or the new."""
        home, draft = _home(name), _draft(name)
        app_files.check_fits(sizes := list(folders.walk(draft)))
        if len(sizes) > 1:
            folders.swap(draft, home)
            files.remove_tree(home + ".py")
        else:
            files.replace(f"{draft}/{MAIN}", home + ".py")
            self._remove_folder(name)
        self._events.emit(APPS_CHANGED, {})

    def discard(self, name: str) -> None:
        files.remove_tree(_draft(name))

    def remove_file(self, name: str, file: str) -> None:
        if file == MAIN:
            raise Failure("no_main", f"an app needs its {MAIN}. Delete the whole app instead.")
        files.remove(self._existing(name, file))
        self._events.emit(APPS_CHANGED, {})

    def remove(self, name: str) -> None:
        self.require(name)
        files.remove_tree(_home(name) + ".py")  # First, or it could come out from behind.
        self._remove_folder(name)
        self._events.emit(APP_DELETED, {"name": name})
        self._events.emit(APPS_CHANGED, {})

    def _remove_folder(self, name: str) -> None:
        if files.is_folder(_home(name)):
            folders.remove(_home(name))

    def _existing(self, name: str, file: str) -> str:
        path = self.require(name)
        if file != MAIN:
            app_files.check_path(file)
            path = f"{_home(name)}/{file}"
            if not (self.folder(name) and files.is_file(path)):
                known = text.clip(", ".join([each for each, _ in self.files(name)]), 400)
                raise Failure("not_found", f"{name} has no {file}. It has {known}.")
        return path


def _home(name: str) -> str:
    if not is_name(name):
        rule = f"1 to {MAX_NAME_CHARS} of a-z, 0-9, _ and -, without .py"
        raise Failure("bad_name", f"an app's name is {rule}.")
    return f"{FOLDER}/{name}"


def _paths(folder: str) -> list[str]:
    app_files.check_fits(sizes := list(folders.walk(folder)))
    return [path for path, _ in sizes]


def _draft(name: str) -> str:
    return files.temporary(_home(name))


def _store(path: str, data: bytes) -> None:
    files.make_folders(path.rpartition("/")[0])
    files.write_atomic(path, data)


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
    """From the comments before any code. A docstring may come among them."""
    fields, quotes = {}, b""
    for line in unix(start).replace(b"\xc2\xa0", b" ").split(b"\n"):
        line = line.strip()
        if not quotes and line[:3] in (b'"""', b"'''"):
            quotes, line = line[:3], line[3:]
        if quotes:
            quotes = b"" if quotes in line else quotes
            continue
        if line and not line.startswith(b"#"):
            break
        key, _, value = decode(line[1:]).partition(":")
        fields[key.strip().lower()] = value.strip()
    return fields
