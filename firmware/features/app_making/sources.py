"""Changes to an app's source: guarded by its revision, checked for syntax, and reversible."""

import os
from typing import TYPE_CHECKING

from apps.runtime.library import plain, revision
from firmware.features.app_making.declared import PREVIOUS_SOURCES
from system import files, text
from system.errors import Failure

if TYPE_CHECKING:
    from apps.runtime.supervisor import Supervisor
    from system.shapes import JsonOut

_MAX_QUOTED_BYTES = 160


class AppSources:
    """The apps' sources. A change gives the new `revision`, and the one `replaced` or None."""

    def __init__(self, apps: Supervisor) -> None:
        self._apps = apps
        self._library = apps.library

    def exists(self, name: str) -> bool:
        return files.exists(self._library.path(name))

    def read(self, name: str) -> bytes:
        return self._library.read(name)

    def previous(self, name: str) -> bytes | None:
        self._finish_keeping(name)
        return _contents(_previous_path(name))

    async def write(self, name: str, source: str, expected: str | None) -> JsonOut:
        """Without `expected`, the app must be new."""
        if not source.strip():
            raise Failure("empty_source", "an app needs code. Nothing changed.")
        data = plain(source.encode())
        await self.check_syntax(data)
        # Nothing waits from here on, so no other change can come between the guard and the write.
        is_new = expected is None and not self.exists(name)
        return self._store(name, data, None if is_new else self._guarded(name, expected))

    async def install(self, name: str, source: str) -> str:
        """The owner's own copy wins, whatever is there. Returns its revision."""
        current = revision(self.read(name)) if self.exists(name) else None
        return str((await self.write(name, source, current))["revision"])

    async def edit(self, name: str, old: str, new: str, expected: str | None) -> JsonOut:
        source, anchor = plain(self._guarded(name, expected)), plain(old.encode())
        first = source.find(anchor) if anchor else -1
        if first < 0:
            raise Failure("no_match", "`old` is not in the app. Copy it exactly from app_read.")
        second = source.find(anchor, first + 1)
        if second >= 0:
            lines = " and ".join(str(source[:at].count(b"\n") + 1) for at in (first, second))
            raise Failure("ambiguous", f"`old` is at lines {lines}. Include more of its text.")
        return await self.write(name, source.replace(anchor, new.encode()).decode(), expected)

    def restore(self, name: str, expected: str | None) -> JsonOut:
        """Swaps the two versions, so a second restore undoes the first."""
        current, previous = self._guarded(name, expected), self.previous(name)
        if previous is None:
            raise Failure("no_previous", f"{name} has had only one version.")
        return self._store(name, previous, current)

    def forget_previous(self, name: str) -> None:
        files.remove(files.temporary(_previous_path(name)))
        files.remove(_previous_path(name))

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

    def _guarded(self, name: str, expected: str | None) -> bytes:
        current = self.read(name)
        if expected is None:
            raise Failure("revision_required", f"give expected_revision, from app_read {name}.")
        if not _is_revision(expected):
            raise Failure("bad_revision", "a revision is fnv1a32: and 8 hex digits.")
        if expected != (actual := revision(current)):
            raise Failure("stale_revision", f"{name} is now {actual}. Read it again first.")
        return current

    def _store(self, name: str, source: bytes, replaced: bytes | None) -> JsonOut:
        if replaced is None:
            self.forget_previous(name)
            self._library.write(name, source)
        elif replaced != source:
            self._store_keeping(name, source, replaced)
        return {
            "name": name,
            "revision": revision(source),
            "replaced": None if replaced is None else revision(replaced),
            "bytes": len(source),
        }

    def _store_keeping(self, name: str, source: bytes, replaced: bytes) -> None:
        """The older copy gives way last, so that a full flash loses neither version."""
        files.make_folders(PREVIOUS_SOURCES.path)
        self._finish_keeping(name)
        draft = files.temporary(_previous_path(name))
        try:
            files.claim(draft, len(replaced))
            with open(draft, "wb") as file:
                file.write(replaced)
            self._library.write(name, source)
            os.rename(draft, _previous_path(name))
        finally:
            files.remove(draft)

    def _finish_keeping(self, name: str) -> None:
        """A power cut may have come after the app was written and before its draft was renamed."""
        draft = files.temporary(_previous_path(name))
        replaced = _contents(draft)  # LittleFS shows a file as empty until it is closed.
        if replaced and replaced != self.read(name):
            os.rename(draft, _previous_path(name))


def _contents(path: str) -> bytes | None:
    if not files.exists(path):
        return None
    with open(path, "rb") as file:
        return bytes(file.read())


def _previous_path(name: str) -> str:
    return f"{PREVIOUS_SOURCES.path}/{name}.py"


def _is_revision(given: str) -> bool:
    kind, _, digits = given.partition(":")
    return kind == "fnv1a32" and len(digits) == 8 and not digits.strip("0123456789abcdef")
