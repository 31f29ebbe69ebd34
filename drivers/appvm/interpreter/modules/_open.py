"""What `open` gives. A file of the run's own folder is read a piece at a time."""

import io

import _files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def open(file: Any, mode: str = "r", *_: Any, **options: Any) -> Any:
    if not mode.strip("rbt"):
        return Reader(str(file), "b" not in mode, options.get("newline") is not None)
    if _files.is_script and mode.strip("bt") in ("w", "x"):
        return Shown(str(file))
    raise OSError("its own files are read-only: use claw.files.write, or claw.state")


class Shown:
    """A file that a script writes. It is printed, and lasts only until the script ends."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._data: io.BytesIO | None = io.BytesIO()
        unclosed.append(self)

    def write(self, data: Any) -> int:
        if not self._data:
            raise ValueError("the file is closed")
        self._data.write(data)
        return len(data)

    def writelines(self, lines: Any) -> None:
        for line in lines:
            self.write(line)

    def flush(self) -> None:
        pass

    def close(self, *_: Any) -> None:
        if self._data:
            data = _files.given[_files.inner(self.name)] = self._data.getvalue()
            self._data = None
            unclosed.remove(self)
            try:
                shown = data.decode()
            except UnicodeError:
                shown = f"({len(data)} bytes that are not text)"
            print(f"--- {self.name}, which is not saved ---\n{shown}\n---")

    __exit__ = close

    def __enter__(self) -> Any:
        return self


unclosed: list[Shown] = []


class Reader:
    """Text is UTF-8. It comes without a byte-order mark, and with LF at the end of each line."""

    def __init__(self, name: str, is_text: bool, keeps_returns: bool) -> None:
        self.name = name
        self._size = _files.size(name)
        self._is_text = is_text
        self._keeps_returns = keeps_returns
        self._piece, self._piece_at, self._at = b"", 0, 0

    def read(self, count: int | None = -1) -> Any:
        count = self._size if count is None or count < 0 else count
        if not self._is_text:
            return self._take(count)
        text = ""
        while len(text) < count and self._at < self._size:
            self._skip_bom()
            data = self._take(count - len(text))
            while (next := self._peek()) and (next & 0xC0 == 0x80 or (data[-1], next) == (13, 10)):
                data += self._take(1)
            text += self._decoded(data)
        return text

    def readline(self) -> Any:
        self._skip_bom()
        line = self._take(self._size, True)
        if self._is_text and line.endswith(b"\r") and self._peek() == 10:
            line += self._take(1)
        return self._decoded(line) if self._is_text else line

    def readlines(self) -> list[Any]:
        return list(self)

    def seek(self, offset: int, whence: int = 0) -> int:
        self._at = max(0, offset + (0, self._at, self._size)[whence])
        return self._at

    def tell(self) -> int:
        return self._at

    def close(self, *_: Any) -> None:
        self._piece = b""

    __exit__ = close

    def __iter__(self) -> Any:
        return self

    __enter__ = __iter__

    def __next__(self) -> Any:
        if line := self.readline():
            return line
        raise StopIteration

    def _peek(self) -> int | None:
        """The next byte. It leaves the piece that holds it at hand."""
        if self._at >= self._size:
            return None
        if not 0 <= self._at - self._piece_at < len(self._piece):
            self._piece, self._piece_at = _files.piece(self.name, self._at), self._at
        if not self._piece:
            raise OSError(self.name + " has changed")
        return self._piece[self._at - self._piece_at]

    def _take(self, count: int, is_line: bool = False) -> bytes:
        taken = []
        while count and self._peek() is not None:
            start = self._at - self._piece_at
            line_end = self._line_end(start) if is_line else 0
            taken.append(self._piece[start : line_end or start + count])
            self._at += len(taken[-1])
            count = 0 if line_end else count - len(taken[-1])
        return b"".join(taken)

    def _line_end(self, start: int) -> int:
        """Where in the piece the line ends, or 0 if it goes on."""
        end = self._piece.find(b"\n", start) + 1
        sooner = self._piece.find(b"\r", start, end or len(self._piece)) + 1
        return sooner if sooner and self._is_text else end

    def _skip_bom(self) -> None:
        if self._is_text and not self._at and self._take(3) != _files.BOM:
            self._at = 0

    def _decoded(self, data: bytes) -> str:
        if not self._keeps_returns:
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        return data.decode()
