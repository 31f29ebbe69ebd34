"""The catalogue: for each packed conversation, what is known of it and where its records are.

It stays on the flash, as compressed volumes with a line for each of 128 conversations.
"""

import errno
import json
from typing import TYPE_CHECKING

from memory.archive import gzip
from system import files, journal

if TYPE_CHECKING:
    from system.shapes import JsonIn

    Run = tuple[str, int, int]  # A pack's name, and an offset and a length in it.

FOLDER = "/flash/chats/catalogue"
IDS_PER_VOLUME = 128
_SUFFIX = ".1.gz"  # With the version of the format.


class Entry:
    """One conversation. Its records are its runs, and then the rest of its tail file."""

    def __init__(self, id: int, meta: JsonIn, runs: list[Run], base: int) -> None:
        self.id = id
        self.meta = meta
        self.runs = runs
        self.packed = sum([run[2] for run in runs])
        self.base = base  # Where the tail file starts, which is at `packed` or before.


class Catalogue:
    def __init__(self) -> None:
        names = files.names(FOLDER) if files.exists(FOLDER) else []
        stems = [name[: -len(_SUFFIX)] for name in names if name.endswith(_SUFFIX)]
        # For each volume, when the latest of its conversations was updated.
        self.latest = {int(s): gzip.time_of(_path(int(s))) for s in stems if s.isdigit()}
        last = self.entries(max(self.latest)) if self.latest else []
        # None has a higher id.
        self.last_id = max([0] + [each * IDS_PER_VOLUME for each in self.latest])
        self.last_id = max([self.last_id] + [entry.id for entry in last])

    def find(self, id: int) -> Entry | None:
        lines = b"\n" + self._read(id // IDS_PER_VOLUME) if id <= self.last_id else b""
        start = lines.find(f'\n{{"id":{id},'.encode()) + 1
        return _entry(lines[start : lines.find(b"\n", start)]) if start else None

    def entries(self, volume: int) -> list[Entry]:
        return [entry for line in self._read(volume).split(b"\n") if (entry := _entry(line))]

    def change(self, volume: int, changes: dict[int, Entry | None]) -> None:
        """Adds, replaces or, for None, removes entries of one volume, all in one write."""
        kept = [entry for entry in self.entries(volume) if entry.id not in changes]
        kept += [entry for entry in changes.values() if entry]
        if not kept:
            files.remove(_path(volume))
            self.latest.pop(volume, None)
            return
        latest = max([int(entry.meta.get("updated", 0)) for entry in kept] + [0])
        files.make_folders(FOLDER)
        gzip.write(_path(volume), "".join([_line(entry) for entry in kept]).encode(), latest)
        self.latest[volume] = latest
        self.last_id = max([self.last_id] + list(changes))

    def _read(self, volume: int) -> bytes:
        path = _path(volume)
        try:
            return gzip.read(path) if volume in self.latest else b""
        except OSError as error:
            if error.errno == errno.EINVAL:
                files.set_aside(path, f"{path} is damaged")
            elif error.errno != errno.ENOENT:
                raise
            del self.latest[volume]
            return b""


def _path(volume: int) -> str:
    return f"{FOLDER}/{volume}{_SUFFIX}"


def _line(entry: Entry) -> str:
    """The id comes first, so that a line can be found without parsing the others."""
    rest = {"meta": entry.meta, "runs": entry.runs, "base": entry.base}
    return f'{{"id":{entry.id},' + json.dumps(rest, separators=(",", ":"))[1:] + "\n"


def _entry(line: bytes) -> Entry | None:
    found = journal.parse(line)
    return Entry(found["id"], found["meta"], found["runs"], found["base"]) if found else None
