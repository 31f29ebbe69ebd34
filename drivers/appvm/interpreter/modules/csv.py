"""Python's `csv`, in the usual dialect with any delimiter."""

from ucollections import OrderedDict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def reader(lines: Any, delimiter: str = ",") -> Any:
    record = ""
    for line in lines:
        record += line
        row = _row(record.rstrip("\r\n"), delimiter)
        if row is not None:
            record = ""
            yield row
    if record:
        yield _row(record + '"', delimiter)


class DictReader:
    def __init__(self, lines: Any, fieldnames: Any = None, delimiter: str = ",") -> None:
        self._rows = filter(None, reader(lines, delimiter))
        self.fieldnames: Any = fieldnames or next(self._rows, None)

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> Any:
        row, record = next(self._rows), OrderedDict()
        for at, name in enumerate(self.fieldnames):
            record[name] = row[at] if at < len(row) else None
        return record


class writer:
    def __init__(self, file: Any, delimiter: str = ",", lineterminator: str = "\r\n") -> None:
        self._file, self._delimiter, self._end = file, delimiter, lineterminator

    def writerow(self, row: Any) -> None:
        cells = ["" if cell is None else str(cell) for cell in row]
        for at, cell in enumerate(cells):
            if any(mark in cell for mark in self._delimiter + '"\r\n'):
                cells[at] = '"' + cell.replace('"', '""') + '"'
        self._file.write(self._delimiter.join(cells) + self._end)

    def writerows(self, rows: Any) -> None:
        for row in rows:
            self.writerow(row)


class DictWriter(writer):
    def __init__(self, file: Any, fieldnames: Any, **options: Any) -> None:
        super().__init__(file, **options)
        self.fieldnames = list(fieldnames)

    def writeheader(self) -> None:
        super().writerow(self.fieldnames)

    def writerow(self, row: Any) -> None:
        super().writerow([row.get(name) for name in self.fieldnames])


def _row(record: str, delimiter: str) -> list[str] | None:
    """None if it ends inside quotes."""
    cells: list[str] = []
    is_open = False
    for part in record.split(delimiter) if record else ():
        cell = cells.pop() + delimiter + part if is_open else part
        is_quoted = cell.startswith('"')
        is_open = is_quoted and cell.count('"') % 2 == 1
        if is_quoted and not is_open:
            inside, _, after = cell[1:].rpartition('"')
            cell = inside.replace('""', '"') + after
        cells.append(cell)
    return None if is_open else cells
