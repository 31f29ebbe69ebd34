"""Logs of named values on the card. docs/reference/storage.md gives the format.

Each day has a file, as FAT finds a file's end by following it from its start. A column keeps its
place for good, so no row is ever rewritten.
"""

import os
import re
from typing import TYPE_CHECKING, Callable, Iterator

from system import card_csv, card_paths, dates, files, journal, jsontext, text
from system.card import AGENT
from system.errors import Failure
from system.ordering import ascending
from system.pacing import Pacer

if TYPE_CHECKING:
    from system.card import Card
    from system.clock import Clock
    from system.shapes import JsonIn, JsonOut

FORMAT = 1
FOLDER = AGENT + "/logs"
STAMPS = ["time", "unix"]  # The first columns of every log.
MAX_COLUMNS = 32
MAX_COLUMN_BYTES = 40
MAX_TEXT_BYTES = 256
MAX_SPAN_DAYS = 366
MAX_SPAN_BYTES = 4 * 1024 * 1024
_BLOCK_BYTES = 2048
_ROWS_PER_REST = 8
_UNIX_START, _UNIX_END = 20, 30  # Where a row has that cell.


class Log:
    """One log. Its methods raise a Failure for a card that is out, or a log that is not there."""

    def __init__(self, card: Card, name: str) -> None:
        self._card = card
        self._folder = card_paths.resolve(FOLDER, name)
        self.name = self._folder[len(FOLDER) + 1 :]
        if not self.name or "/" in self.name:
            raise Failure("bad_path", "A log's name is one word or a few, such as meter.")
        self._columns_file = self._folder + "/columns.jsonl"

    def append(self, clock: Clock, values: JsonIn) -> int:
        """Returns the row's time, once the row would survive a power cut."""
        row = {_checked_column(name): _cell(name, value) for name, value in values.items()}
        if not clock.is_set:
            raise Failure("no_clock", "The clock is not set, so the row would have no time.")
        now = clock.now()
        with self._card:
            columns = self._stored_columns()
            if new := sorted(name for name in row if name not in columns):
                columns += new
                if len(columns) > MAX_COLUMNS:
                    raise ValueError(f"a log has at most {MAX_COLUMNS} columns")
                record = jsontext.dumps({"version": FORMAT, "columns": columns})
                self._card.append(self._columns_file, record.encode() + b"\n", is_lines=True)
            stamp = "{:04}-{:02}-{:02} {:02}:{:02}:{:02},".format(*clock.local(now)) + str(now)
            line = b",".join([stamp.encode()] + [row.get(name, b"") for name in columns])
            path = self._day(now)
            heading = b"" if files.size(path) else files.BOM + _heading(columns)
            self._card.append(path, heading + line + b"\r\n", is_lines=True)
        return now

    def columns(self) -> list[str]:
        with self._card:
            if columns := self._stored_columns():
                return columns
        raise Failure("not_found", f"There is no log {self.name} in {FOLDER}.")

    async def scan(self, start: int, end: int, take: Callable[[list[bytes]], None]) -> None:
        """Gives `take` the cells of each row from `start` to `end`, both included."""
        if not 0 <= end - start <= MAX_SPAN_DAYS * dates.DAY_S:
            raise Failure("bad_span", f"A span ends after it starts, within {MAX_SPAN_DAYS} days.")
        pacer, paths, size = Pacer(), [], 0
        low, high = [f"{moment:010}".encode() for moment in (start, end)]
        with self._card:
            for day in range(start // dates.DAY_S, end // dates.DAY_S + 1):
                path = self._day(day * dates.DAY_S)
                if day_size := files.size(path):
                    paths.append(path)
                    size += day_size
                await pacer.rest()
        if size > MAX_SPAN_BYTES and len(paths) > 2:
            limit = f"{MAX_SPAN_BYTES >> 20} MB"
            raise Failure("bad_span", f"Those days hold over {limit}. Ask for fewer at once.")
        for path in paths:
            for lines in card_csv.whole_lines(blocks(self._card, path)):
                for index, line in enumerate(lines.split(b"\n")):
                    if low <= line[_UNIX_START:_UNIX_END] <= high and _is_row(line):
                        take(card_csv.cells(line))
                    if not index % _ROWS_PER_REST:
                        await pacer.rest()

    async def last(self, count: int) -> list[JsonOut]:
        """The newest rows, oldest first."""
        names, pacer = STAMPS + self.columns(), Pacer()
        rows: list[JsonOut] = []
        for path in self._days(newest_first=True):
            with self._card:
                for _, line in journal.backward(path):
                    if _is_row(line):
                        row = zip(names, card_csv.cells(line.rstrip(b"\r")))
                        rows.insert(0, {name: value(cell) for name, cell in row if cell})
                    if len(rows) == count:
                        return rows
                    await pacer.rest()
        return rows

    def table(self, columns: list[str]) -> Iterator[bytes]:
        """Every day's rows, under one heading."""
        yield _heading(columns)
        for path in self._days(newest_first=False):
            for index, lines in enumerate(card_csv.whole_lines(blocks(self._card, path))):
                yield lines if index or _is_row(lines) else lines.partition(b"\n")[2]

    def _stored_columns(self) -> list[str]:
        for _, line in journal.backward(self._columns_file):
            if record := journal.parse(line):
                if record.get("version") != FORMAT:
                    raise Failure("bad_format", f"{self.name} is a newer firmware's log.")
                return list(record["columns"])
        return []

    def _day(self, moment: int) -> str:
        return self._folder + "/{:04}-{:02}/{:02}.csv".format(*dates.fields(moment))

    def _days(self, newest_first: bool) -> Iterator[str]:
        def matching(folder: str, pattern: str) -> list[str]:
            with self._card:
                names = ascending(name for name in os.listdir(folder) if re.match(pattern, name))
            return [f"{folder}/{name}" for name in (names[::-1] if newest_first else names)]

        for month in matching(self._folder, r"\d+-\d\d$"):
            yield from matching(month, r"\d\d\.csv$")


def blocks(card: Card, path: str) -> Iterator[bytes]:
    """It holds nothing open that matters, as MicroPython never finishes an abandoned generator."""
    try:
        with card:
            file = open(path, "rb")  # noqa: SIM115
        while block := file.read(_BLOCK_BYTES):
            yield block
    except OSError as error:
        raise card.explain(error)


def number(cell: bytes) -> float | None:
    """None for text, and for nothing. A whole number stays one, as a float has seven digits."""
    try:
        found = int(cell) if cell.lstrip(b"-").isdigit() else float(cell)
    except ValueError:
        return None
    return found if found - found == 0 else None


def value(cell: bytes) -> float | str:
    found = number(cell)
    return text.decode(card_csv.unquoted(cell)) if found is None else found


def _is_row(line: bytes) -> bool:
    cell = line[_UNIX_START - 1 : _UNIX_END + 1]
    return cell[:1] == cell[-1:] == b"," and cell[1:-1].isdigit()


def _heading(columns: list[str]) -> bytes:
    return b",".join([card_csv.quoted(name.encode()) for name in STAMPS + columns]) + b"\r\n"


def _checked_column(name: str) -> str:
    if name in STAMPS:
        raise ValueError(f"the firmware fills in the column {name}: choose another name")
    if not name or min(name) < " " or len(name.encode()) > MAX_COLUMN_BYTES:
        raise ValueError(f"a column's name is one line of 1 to {MAX_COLUMN_BYTES} bytes")
    return name


def _cell(name: str, given: object) -> bytes:
    if isinstance(given, str):
        content = b" ".join(given.encode().replace(b"\r\n", b"\n").split(b"\n"))
        cell = card_csv.quoted(content.replace(b"\r", b" ").replace(b"\0", b""))
    elif isinstance(given, (bool, int, float)):
        content = cell = str(given + 0).encode() if given - given == 0 else b""
    elif given is None:
        return b""
    else:
        raise TypeError(f"{name} must be a number, a string, a bool or None")
    if len(content) > MAX_TEXT_BYTES:
        raise ValueError(f"{name} holds at most {MAX_TEXT_BYTES} bytes")
    return cell
