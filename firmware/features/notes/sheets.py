"""A long note, a sheet at a time: LVGL lays out all that a page or a field holds."""

from typing import TYPE_CHECKING

from memory.notes import MAX_NOTE_BYTES

if TYPE_CHECKING:
    from memory.notes import Notes

MAX_LINES = 40
MAX_BYTES = 2048


class Sheet:
    """The lines of a note that are shown or edited together. A number too high is the last."""

    def __init__(self, notes: Notes, file: str, number: int) -> None:
        self._notes = notes
        self._file = file
        self._cut(self._load(), number)

    @property
    def max_bytes(self) -> int:
        return max(len(self._own), MAX_NOTE_BYTES - self._other_bytes)

    def read(self) -> str:
        """Its lines as they are now. What was added after them is not among them."""
        data = self._load()
        if not data.startswith(self._before + self._own):
            self._cut(data, self.number)
        return self._own[:-1].decode()

    async def write(self, text: str) -> None:
        """Takes the place of what `read` has just given."""
        after = self._load()[len(self._before) + len(self._own) :]
        own = text.encode() + b"\n" if text else b""
        self._notes.edit(self._file, None, (self._before + own + after)[:-1].decode())

    def _load(self) -> bytes:
        whole = self._notes.whole(self._file).encode()
        return whole + b"\n" if whole else b""

    def _cut(self, data: bytes, number: int) -> None:
        starts, count, at = [0], 0, 0
        while data[at : at + 2] not in (b"", b"\n") and (end := data.find(b"\n", at) + 1):
            if count == MAX_LINES or (count and end - starts[-1] > MAX_BYTES):
                starts.append(at)
                count = 0
            count, at = count + 1, end
        self.count = len(starts)
        self.number = min(number, self.count - 1)
        start, end = (starts + [len(data)])[self.number : self.number + 2]
        self._before, self._own = data[:start], data[start:end]
        self._other_bytes = len(data) - len(self._own)
        self.first_line = self._before.count(b"\n")
