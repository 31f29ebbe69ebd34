"""An app on this computer, and the one file that carries it: docs/reference/sharing.md."""

import ast
import io
import json
import os
import re
import sys
import unicodedata
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from tabclaw.errors import UserError
from tabclaw.paths import EXAMPLES

FORMAT = 1
ENDING = ".tabapp"
ARCHIVE_ENDINGS = (ENDING, ".zip")
MARK = "tabapp.json"
MAIN = "main.py"
# The device's own limits, from apps/runtime/app_files.py.
MAX_SOURCE_BYTES = 64 * 1024
MAX_FILES = 64
MAX_FOLDER_BYTES = 512 * 1024
MAX_NAME_CHARS = 32

_LITTER = (".*", "*~", "__pycache__", "Thumbs.db", "desktop.ini")
_OF_THE_DESK = ("tests", "test_*.py", "conftest.py", "venv", "*" + ENDING, "*.tabclaw.json")


@dataclass(frozen=True)
class App:
    name: str
    files: Mapping[str, bytes]  # By their paths in its folder. An app of one file has just MAIN.

    @property
    def has_version(self) -> bool:
        return bool(re.search(rb"(?im)^\W*#\s*version\s*:", self.files[MAIN][:1024]))

    def check_syntax(self) -> None:
        """By CPython, with no device at hand. The device's own check at an install is stricter."""
        for path, source in self.files.items():
            try:
                ast.parse(source if path.endswith(".py") else b"")
            except (SyntaxError, ValueError) as error:
                raise UserError(
                    f"{path} of {self.name}: {error}".replace("<unknown>, ", "")
                ) from error

    def package(self) -> bytes:
        inside = {f"{self.name}/{path}": data for path, data in self.files.items()}
        return archive({MARK: json.dumps({"format": FORMAT}).encode()} | inside)


def read_app(path: Path) -> App:
    """From a .py file, or a folder with a main.py."""
    name = name_for(Path(os.path.abspath(path)).name)
    if path.suffix.lower() in ARCHIVE_ENDINGS:
        raise UserError(f"{path} is packed already. Use: tabclaw app install {path}")
    if not path.is_dir():
        return App(name, {MAIN: _lone_source(path)})
    found = app_paths(path)
    if MAIN not in found:
        raise UserError(f"{path} has no {MAIN}, where an app's folder starts.")
    if sum(file.stat().st_size for file in found.values()) > MAX_FOLDER_BYTES:
        largest = max(found.values(), key=lambda file: file.stat().st_size)
        limit = f"an app holds {MAX_FOLDER_BYTES:,} bytes"
        raise UserError(f"{path} is too large: {limit}. Its largest file is {largest}.")
    contents = {
        inner: _source(file) if inner.endswith(".py") else file.read_bytes()
        for inner, file in found.items()
    }
    return App(name, contents)


def examples() -> list[Path]:
    return sorted([*EXAMPLES.glob("*.py"), *(main.parent for main in EXAMPLES.glob(f"*/{MAIN}"))])


def app_paths(folder: Path) -> dict[str, Path]:
    """The files that go to the device, by their paths there."""
    found = walk(folder, MAX_FILES, _OF_THE_DESK)
    return {MAIN if inner.lower() == MAIN else inner: file for inner, file in found.items()}


def walk(folder: Path, most: int, skipped: tuple[str, ...] = ()) -> dict[str, Path]:
    """Its files by their paths from there, without hidden ones and what programs leave behind."""

    def files_in(place: Path) -> Iterator[Path]:
        for each in sorted(place.iterdir()):
            if not any(fnmatch(each.name, pattern) for pattern in _LITTER + skipped):
                yield from files_in(each) if each.is_dir() else [each]

    found = {}
    for file in files_in(folder):
        found[unicodedata.normalize("NFC", file.relative_to(folder).as_posix())] = file
        if len(found) > most:
            raise UserError(f"{folder} has over {most:,} files, which is the most that can go.")
    return found


def archive(files: Mapping[str, bytes]) -> bytes:
    """A ZIP without dates, so that the same files always give the same bytes."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as opened:
        for path, content in files.items():
            opened.writestr(zipfile.ZipInfo(path), content, zipfile.ZIP_DEFLATED, 9)
    return data.getvalue()


def name_for(file_name: str) -> str:
    """A browser's second download, “My App (1).py”, is the app my-app."""
    stem = re.sub(r"( ?\(\d+\))?(\.py(\.txt)?)?$", "", file_name.lower())
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", stem))
    name = "-".join(re.findall("[a-z0-9_-]+", plain))[:MAX_NAME_CHARS]
    if not name or re.search(r"[^\W\x00-\x7f]", plain):
        raise UserError(f"{file_name!r} cannot name an app. Rename it with a-z, 0-9, _ and -.")
    return name


def _lone_source(file: Path) -> bytes:
    source = _source(file)
    for module in map(bytes.decode, re.findall(rb"(?m)^(?:from|import) +(\w+)", source)):
        beside = file.with_name(module)
        is_own = beside.with_suffix(".py").exists() or (beside / "__init__.py").exists()
        if is_own and module not in {*sys.stdlib_module_names, "claw", "micropython"}:
            raise UserError(
                f"{file} imports {module}, which would stay behind. "
                f"Give their folder instead, where the app starts from {MAIN}."
            )
    return source


def _source(file: Path) -> bytes:
    """Without a byte-order mark or carriage returns."""
    with file.open("rb") as opened:
        data = opened.read(MAX_SOURCE_BYTES + 1)
    if len(data) > MAX_SOURCE_BYTES:
        raise UserError(f"{file} is too large: a .py file holds {MAX_SOURCE_BYTES:,} bytes.")
    try:
        return re.sub("\r\n?", "\n", data.decode("utf-8-sig")).encode()
    except UnicodeDecodeError as error:
        raise UserError(f"{file} is not UTF-8. Save it as UTF-8, and try again.") from error
