"""Changes to an app's source: guarded by its revision, checked for syntax, and reversible."""

import os
from typing import TYPE_CHECKING

from apps.runtime.app_files import MAIN, check_path
from apps.runtime.library import plain
from firmware.features.app_making.declared import PREVIOUS_SOURCES
from system import files, text
from system.errors import Failure

if TYPE_CHECKING:
    from apps.runtime.supervisor import Supervisor
    from system.shapes import JsonOut

_MAX_QUOTED_BYTES = 160


class AppSources:
    """The apps' files. A change gives the app's new `revision`, and the one `replaced` or None.

    Each file has one previous version. A change that `goes_on` from the last leaves it as it is.
    """

    def __init__(self, apps: Supervisor) -> None:
        self._apps = apps
        self.library = apps.library

    def exists(self, name: str) -> bool:
        return files.exists(self.library.path(name))

    def read(self, name: str, file: str = MAIN) -> bytes:
        return self.library.read(name, file)

    def previous(self, name: str, file: str = MAIN) -> bytes | None:
        self._finish_keeping(name, file)
        return _contents(_previous_path(name, file))

    async def write(
        self, name: str, source: str, expected: str | None, file: str = MAIN, goes_on: bool = False
    ) -> JsonOut:
        """Without `expected`, the app must be new."""
        check_path(file)
        if file == MAIN and not source.strip():
            raise Failure("empty_source", "an app needs code. Nothing changed.")
        data = plain(source.encode())
        if file.endswith(".py"):
            await self.check_syntax(data)
        # Nothing waits from here on, so no other change can come between the guard and the write.
        if expected is None and file == MAIN and not self.exists(name):
            self.forget_previous(name)
            self.library.write(name, data)
            return self._result(name, file, data, None)
        return self._store(name, file, data, self._guarded(name, expected), goes_on)

    async def install(self, name: str, source: str) -> str:
        """The owner's own copy wins, whatever is there. Returns its revision."""
        current = self.library.revision_of(name) if self.exists(name) else None
        return str((await self.write(name, source, current))["revision"])

    async def edit(
        self,
        name: str,
        old: str,
        new: str,
        expected: str | None,
        file: str = MAIN,
        goes_on: bool = False,
    ) -> JsonOut:
        self._guarded(name, expected)
        source, anchor = plain(self.read(name, file)), plain(old.encode())
        first = source.find(anchor) if anchor else -1
        if first < 0:
            raise Failure("no_match", f"`old` is not in {file}. Copy it exactly from app_read.")
        second = source.find(anchor, first + 1)
        if second >= 0:
            lines = " and ".join(str(source[:at].count(b"\n") + 1) for at in (first, second))
            raise Failure("ambiguous", f"`old` is at lines {lines}. Include more of its text.")
        edited = source.replace(anchor, new.encode()).decode()
        return await self.write(name, edited, expected, file, goes_on)

    def restore(self, name: str, expected: str | None, file: str = MAIN) -> JsonOut:
        """Swaps the two versions, so a second restore undoes the first."""
        replaced, previous = self._guarded(name, expected), self.previous(name, file)
        if previous is None:
            raise Failure("no_previous", f"{file} of {name} has had only one version.")
        return self._store(name, file, previous, replaced)

    def remove(self, name: str, expected: str | None, file: str) -> JsonOut:
        """It becomes that file's previous version."""
        self.read(name, file)
        return self._store(name, file, None, self._guarded(name, expected))

    def forget_previous(self, name: str) -> None:
        files.remove(files.temporary(_previous_path(name, MAIN)))
        files.remove(_previous_path(name, MAIN))
        files.remove_tree(f"{PREVIOUS_SOURCES.path}/{name}")

    async def check_syntax(self, source: bytes) -> None:
        on_trial = self._apps.current
        if not self._apps.free_slots and on_trial and not on_trial.is_shown:
            self._apps.stop()
        if fault := await self._apps.check_syntax(source):
            number, lines = fault[1] or 0, source.split(b"\n")
            line = lines[number - 1].decode().strip() if 0 < number <= len(lines) else ""
            quoted = ": " + text.clip(line, _MAX_QUOTED_BYTES) if line else ""
            advice = f"{fault[0]} at line {number}{quoted}\nNothing changed."
            raise Failure("syntax_error", advice)

    def _guarded(self, name: str, expected: str | None) -> str:
        actual = self.library.revision_of(name)
        if expected is None:
            raise Failure("revision_required", f"give expected_revision, from app_read {name}.")
        if not _is_revision(expected):
            raise Failure("bad_revision", "a revision is fnv1a32: and 8 hex digits.")
        if expected != actual:
            raise Failure("stale_revision", f"{name} is now {actual}. Read it again first.")
        return actual

    def _store(
        self, name: str, file: str, data: bytes | None, replaced: str, goes_on: bool = False
    ) -> JsonOut:
        current = self._current(name, file)
        if data != current:
            if current is None or goes_on:
                self._put(name, file, data)
            else:
                self._store_keeping(name, file, data, current)
        return self._result(name, file, data or b"", replaced)

    def _result(self, name: str, file: str, data: bytes, replaced: str | None) -> JsonOut:
        revision = self.library.revision_of(name)
        result = {"name": name, "revision": revision, "replaced": replaced, "bytes": len(data)}
        return result if file == MAIN else dict(result, file=file)

    def _put(self, name: str, file: str, data: bytes | None) -> None:
        if data is None:
            self.library.remove_file(name, file)
        else:
            self.library.write(name, data, file)

    def _current(self, name: str, file: str) -> bytes | None:
        is_there = any(path == file for path, _ in self.library.files(name))
        return self.read(name, file) if is_there else None

    def _store_keeping(self, name: str, file: str, data: bytes | None, replaced: bytes) -> None:
        """The older copy gives way last, so that a full flash loses neither version."""
        path = _previous_path(name, file)
        files.make_folders(path.rpartition("/")[0])
        self._finish_keeping(name, file)
        draft = files.temporary(path)
        try:
            files.claim(draft, len(replaced))
            with open(draft, "wb") as kept:
                kept.write(replaced)
            self._put(name, file, data)
            os.rename(draft, path)
        finally:
            files.remove(draft)

    def _finish_keeping(self, name: str, file: str) -> None:
        """A power cut may have come after the app was written and before its draft was renamed."""
        path = _previous_path(name, file)
        replaced = _contents(files.temporary(path))  # LittleFS shows it empty until it is closed.
        if replaced and replaced != self._current(name, file):
            os.rename(files.temporary(path), path)


def _contents(path: str) -> bytes | None:
    if not files.exists(path):
        return None
    with open(path, "rb") as file:
        return bytes(file.read())


def _previous_path(name: str, file: str) -> str:
    """The other files lie side by side, so that one can give way to a folder of its name."""
    check_path(file)
    inner = ".py" if file == MAIN else "/" + file.replace("/", "%2F")
    return f"{PREVIOUS_SOURCES.path}/{name}{inner}"


def _is_revision(given: str) -> bool:
    kind, _, digits = given.partition(":")
    return kind == "fnv1a32" and len(digits) == 8 and not digits.strip("0123456789abcdef")
