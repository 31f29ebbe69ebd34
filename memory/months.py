"""Daily notes of past months, joined into one file a month, as each file costs 4 KB of flash.

Each day's lines stand unchanged under a heading that is the name of the file they came from.
"""

import asyncio
from typing import IO

from memory import facts
from memory.entries import DAY_HEADING, is_day_heading
from system import files

_MONTH = len("2026-03")
_MAX_MONTH_BYTES = 64 * 1024  # An edit rewrites it. Days that do not fit keep their own files.


async def join_before(today: str) -> None:
    """A power cut leaves a day in both files, and the next call removes its own."""
    months: dict[str, list[str]] = {}
    for path in facts.text_files(facts.DAILY):
        name = _name_of(path)
        if is_day_heading(_heading(name)) and name[:_MONTH] < today[:_MONTH]:
            months.setdefault(_month_path(name), []).append(path)
    for month, paths in months.items():
        if (files.size(month) or 0) > _MAX_MONTH_BYTES:
            continue
        old = new = _read(month)
        joined = []
        for path in paths:
            data = _read(path)
            section = _heading(_name_of(path)) + _ended(data)
            if section in new or (data and len(new) + len(section) <= _MAX_MONTH_BYTES):
                new = new if section in new else _ended(new) + section
                joined.append((path, data))
        if new != old:
            files.write_atomic(month, new)
        for path, data in joined:
            if _read(path) == data:
                files.remove(path)
            await asyncio.sleep_ms(0)


def days_in(path: str) -> list[tuple[str, bytes]]:
    """Each day in this file, oldest first, as `read_day` gives it."""
    sections = _sections(path)
    paths = sorted({f"{facts.DAILY}/{name}" for name, _ in sections})
    return [(each, _day(each, sections)) for each in paths] or [(path, read_day(path))]


def read_day(path: str) -> bytes:
    """A day's note by the path that it has, or had."""
    return _day(path, _sections(_month_path(_name_of(path))))


def _day(path: str, sections: list[tuple[str, bytes]]) -> bytes:
    name = _name_of(path)
    joined = [data for each, data in sections if each == name]
    return b"".join(joined) + (b"" if joined and path == _month_path(name) else _read(path))


def day_at(path: str, file: IO[bytes], at: int) -> str:
    """The date of what stands at that offset in a newly opened daily note, or "" if it has none."""
    name = _name_of(path)
    before = file.read(at) if path == _month_path(name) else b""
    while (at := before.rfind(DAY_HEADING, 0, at)) >= 0:
        if is_day_heading(heading := before[at : before.find(b"\n", at)]):
            return heading[len(DAY_HEADING) :][:10].decode()
    return name[:10] if is_day_heading(_heading(name)) else ""


def _sections(path: str) -> list[tuple[str, bytes]]:
    """Each heading's name, and what follows it, if this is a month."""
    name = _name_of(path)
    data = _read(path) if path == _month_path(name) else b""
    bounds = []
    at = data.find(DAY_HEADING)
    while at >= 0:
        end = data.find(b"\n", at) + 1 or len(data)
        if is_day_heading(data[at:end]):
            bounds.append((at, end))
        at = data.find(DAY_HEADING, end)
    if bounds and data[: bounds[0][0]].strip():
        bounds.insert(0, (0, 0))  # What the owner wrote above the first.
    ends = [at for at, _ in bounds[1:]] + [len(data)]
    return [
        (data[at + len(DAY_HEADING) : start].strip().decode() or name, data[start:end])
        for (at, start), end in zip(bounds, ends)
    ]


def _name_of(path: str) -> str:
    return path.rpartition("/")[2]


def _month_path(name: str) -> str:
    return f"{facts.DAILY}/{name[:_MONTH]}.md"


def _heading(name: str) -> bytes:
    return DAY_HEADING + name.encode() + b"\n"


def _ended(data: bytes) -> bytes:
    return data + b"\n" if data and not data.endswith(b"\n") else data


def _read(path: str) -> bytes:
    return facts.read(path) if files.exists(path) and not files.is_folder(path) else b""
