"""What the agent was asked to remember: entries in the daily notes and in MEMORY.md."""

import asyncio
from typing import TYPE_CHECKING

from memory import corrections, entries, identity
from memory.search.forgotten import FORGOTTEN
from system import files, journal, text
from system.errors import Failure

if TYPE_CHECKING:
    from system.clock import Clock

DAILY = identity.FOLDER + "/daily"
SUPERSEDED = identity.FOLDER + "/superseded.md"
UNDATED = "undated"
MAX_ENTRY_BYTES = 4096
MAX_FILE_BYTES = 256 * 1024  # Of a file that someone brings. What lies beyond is not read.
_PART_BYTES = 32 * 1024  # A busy day goes on in another file, so that an edit stays cheap.
_SUFFIXES = (".md", ".txt")


def is_text_file(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES)


def text_files(folder: str) -> list[str]:
    names = files.names(folder) if files.is_folder(folder) else []
    return [f"{folder}/{name}" for name in names if is_text_file(name)]


def read(path: str, start: int = 0) -> bytes:
    with open(path, "rb") as file:
        end = min(file.seek(0, 2), MAX_FILE_BYTES)
        file.seek(start)
        return file.read(max(0, end - start))


class Facts:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._day = ""
        self._part = 1

    async def add(self, entry: str) -> str:
        """Returns the file that took it."""
        line = _rendered(entry)
        await FORGOTTEN.tell(entry, is_entry=True)
        day = self._clock.iso()[:10] if self._clock.is_set else UNDATED
        if day != self._day:
            self._day, self._part = day, 1
        while (files.size(self._path()) or 0) >= _PART_BYTES:
            self._part += 1
        files.make_folders(DAILY)
        journal.append(self._path(), line)
        return self._path()

    async def edit(self, old: str, new: str) -> str:
        """Replaces `old` in the one entry that holds it. Returns that entry as it now is."""
        entry, paths = await self._find(old)
        changed = entry.replace(old, new, 1)
        line = (_rendered(changed) + "\n").encode()
        await corrections.apply([entry], [changed], paths[0], lambda: _rewrite(paths, entry, line))
        return changed

    async def forget(self, part: str) -> str:
        """Removes the one entry that holds `part`, and returns it."""
        entry, paths = await self._find(part)
        await corrections.apply([entry], [], paths[0], lambda: _rewrite(paths, entry, b""))
        return entry

    def _path(self) -> str:
        return f"{DAILY}/{self._day}" + (".md" if self._part == 1 else f"_{self._part:03}.md")

    async def _find(self, part: str) -> tuple[str, list[str]]:
        """The entry, and the files with a copy of it. A whole entry counts before part of one."""
        if not part.strip():
            raise Failure("bad_arguments", "say which entry, in its own words.")
        first_line = part.strip().split("\n")[0].encode()
        found: dict[str, list[str]] = {}
        for path in text_files(identity.FOLDER) + text_files(DAILY):
            if path in (identity.SOUL.path, identity.USER.path) or files.is_folder(path):
                continue
            data = read(path)
            for entry in set(entries.texts(data) if first_line in data else ()):
                is_wanted = entry == part or (part in entry and (len(found) < 2 or entry in found))
                if is_wanted and FORGOTTEN.without(entry, is_entry=True):
                    found.setdefault(entry, []).append(path)
            await asyncio.sleep_ms(0)
        if part in found:
            return part, found[part]
        if not found:
            raise Failure(
                "no_match",
                "no entry of the memory has that text. Search, and copy a hit's text. "
                "Notes and conversations are not changed here.",
            )
        if len(found) > 1:
            examples = " and ".join(f"“{text.one_line(entry, 120)}”" for entry in sorted(found))
            raise Failure("ambiguous", f"it is in {examples}. Give one entry's whole text.")
        return found.popitem()


def _rendered(entry: str) -> str:
    if not entry.strip():
        raise Failure("bad_arguments", "the text is empty.")
    if len(entry.encode()) > MAX_ENTRY_BYTES:
        raise Failure(
            "too_large", f"an entry holds {MAX_ENTRY_BYTES} bytes. Add each fact by itself."
        )
    return entries.render(entry)


def _rewrite(paths: list[str], entry: str, replacement: bytes) -> None:
    for path in paths:
        if (files.size(path) or 0) > MAX_FILE_BYTES:
            raise Failure("too_large", f"{path} is over {MAX_FILE_BYTES} bytes. Split it first.")
    for path in paths:
        spans = entries.spans(read(path))
        data = b"".join([replacement if entries.text_of(span) == entry else span for span in spans])
        if data:
            files.write_atomic(path, data)
        else:
            files.remove(path)
