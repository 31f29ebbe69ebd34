"""One conversation: its records, wherever they are kept, and what else is known of it.

`user`, `assistant` and `tool` records are the model's messages. `context` records, and replies
marked `withheld`, are for the model alone. A `resumed` record marks a retry. The other roles are
for people alone.
An offset counts the bytes of all the records before it, so packing them changes none.
"""

import errno
import json
from typing import TYPE_CHECKING, Iterator, cast

from memory.archive import packs
from memory.archive.catalogue import Entry
from memory.store import draft_path, end_of, tail_path
from system import files, journal, keylike, text

if TYPE_CHECKING:
    from memory.archive.catalogue import Run
    from memory.messages import Message
    from memory.store import Store
    from system.shapes import JsonIn

UNTITLED = "New chat"
AWAY = "This conversation was moved to the SD card to free storage. Put that card in to open it."
_OLDER_AWAY = "Older messages were moved to the SD card. Put that card in to read them."
_DAMAGED = "Some messages here are in a damaged file, and cannot be shown."
_MAX_PAGE_BYTES = 256 * 1024  # A page of long replies has fewer rows, so that the heap holds it.
_MESSAGE_ROLES = ("user", "assistant", "tool", "context")
_ROW_FIELDS = {
    "user": ("content",),
    "assistant": ("content",),
    "work": ("steps", "elapsed_ms", "log"),
    "notice": ("outcome", "content"),
    "byline": ("content",),
}
_OPTIONAL_FIELDS = ("receipts", "caveat")
_MAX_DRAFT_BYTES = 32 * 1024
_RECENT_BYTES = 64 * 1024
_USER_LINE = b'{"role":"user"'
_TOOL_LINE = b'{"role":"tool"'


class Conversation:
    """It holds only an id, so two of them for one conversation never disagree."""

    def __init__(self, id: int, store: Store) -> None:
        self.id = id
        self._store = store

    @property
    def _entry(self) -> Entry:
        return self._store.find(self.id) or Entry(self.id, {}, [], 0)

    @property
    def _meta(self) -> JsonIn:
        return self._entry.meta

    @property
    def runs(self) -> list[Run]:
        """Where its packed records are."""
        return self._entry.runs

    @property
    def is_away(self) -> bool:
        """Whether records that the model needs are on a card that is not in the slot."""
        needed = [packs.locate(run[0]) for _, run in self._runs_from(self.skip)]
        if (tail := tail_path(self._entry)).startswith(packs.CARD_FOLDER):
            needed.append(tail)
        return any(self._is_out_of_reach(path) for path in needed)

    @property
    def title(self) -> str:
        return str(self._meta.get("title", UNTITLED))

    @property
    def updated(self) -> int:
        return int(self._meta.get("updated", 0))

    @property
    def skip(self) -> int:
        """The offset of the first record that the model still sees."""
        return int(self._meta.get("skip", 0))

    @property
    def summary(self) -> str:
        """What stands for the records before `skip`."""
        return str(self._meta.get("summary", ""))

    @property
    def size(self) -> int:
        entry = self._entry
        return end_of(entry) or entry.packed

    def listed(self, key: str) -> list[str]:
        """A list that another part keeps for each conversation, such as its tool groups."""
        return list(self._meta.get(key, ()))

    def update(self, **changes: object) -> None:
        if self._store.find(self.id):  # A late change must not bring a deleted one back.
            self._store.save_meta(self.id, self._meta | changes)

    def draft(self) -> str:
        """What was typed on the screen, and not sent."""
        if not files.exists(draft_path(self.id)):
            return ""
        with open(draft_path(self.id), "rb") as file:
            return text.decode(file.read(_MAX_DRAFT_BYTES))

    def keep_draft(self, draft: str) -> None:
        """Without any key that is in it, as a backup holds the file."""
        if draft:
            files.require_room(len(draft.encode()))  # The reserve is for replies.
            files.write_atomic(draft_path(self.id), keylike.masked(draft).encode())
        else:
            files.remove(draft_path(self.id))

    def keep_steps(self) -> None:
        """Asks that `messages` give back each step from now on, as a stored one always does."""

    def append(self, *records: Message) -> None:
        if entry := self._store.find(self.id):
            self._store.loose.add(self.id)
            journal.append(tail_path(entry), *[_line(record) for record in records])

    def overwrite(self, word: str, mark: str) -> None:
        """Puts `mark`, padded to the same length, for `word` in the recent records on the flash."""
        path = tail_path(self._entry)
        if path.startswith(packs.CARD_FOLDER) or not (size := files.size(path)):
            return
        start, old = max(0, size - _RECENT_BYTES), word.encode()
        with open(path, "r+b") as file:  # LittleFS keeps all of the change, or none.
            file.seek(start)
            data = file.read(size - start)
            file.seek(start)
            file.write(data.replace(old, (mark.encode() + b" " * len(old))[: len(old)]))
        files.announce(path)

    def messages(self, start: int = 0) -> Iterator[Message]:
        """The model's messages from `skip` on, or from the later offset `start`."""
        for line in self._forward(max(start, self.skip)):
            record = journal.parse(line)
            if record and record.get("role") in _MESSAGE_ROLES:
                yield cast("Message", record)

    def messages_before(self, end: int) -> Iterator[Message]:
        """The model's messages between `skip` and `end`, newest first."""
        for _, line in self._backward(end, self.skip):
            record = journal.parse(line)
            if record and record.get("role") in _MESSAGE_ROLES:
                yield cast("Message", record)

    def last_record(self) -> Message:
        """Empty if there is none that can be read now."""
        try:
            for _, line in self._backward(None, self.skip):
                if record := journal.parse(line):
                    return cast("Message", record)
        except OSError:  # It is on a card that is out.
            pass
        return {}

    def turn_start_within(self, max_bytes: int) -> int:
        """Where the oldest turn starts that leaves at most `max_bytes`; at least the last turn."""
        earliest = self.size - max_bytes
        start = None
        for offset, line in self._backward(None, self.skip):
            if offset < earliest and start is not None:
                break
            if line.startswith(_USER_LINE) and journal.parse(line):
                start = offset
        return self.skip if start is None else start

    def transcript(
        self, limit: int, before: int | None = None, start: int = 0
    ) -> tuple[list[Message], int | None]:
        """The last rows for people, oldest first, and the `before` of older ones past `start`."""
        if self._is_out_of_reach(tail_path(self._entry)):
            return [_notice(AWAY)], None
        rows: list[Message] = []
        older, page_bytes = None, 0
        try:
            for offset, line in self._backward(before, start):
                row = None if line.startswith(_TOOL_LINE) else _row(journal.parse(line))
                if row and (len(rows) == limit or page_bytes > _MAX_PAGE_BYTES):
                    break
                if row:
                    rows.append(row)
                    older, page_bytes = offset, page_bytes + len(line)
            else:
                older = None
        except OSError:
            if len(rows) < limit:  # Or else the notice opens the next page.
                rows.append(_notice(_OLDER_AWAY if rows or before else AWAY))
                older = None
        rows.reverse()
        return rows, older

    def _forward(self, start: int) -> Iterator[bytes]:
        """Each line from the offset `start` on."""
        for at, run in self._runs_from(start):
            yield from self.read(run)[max(0, start - at) :].split(b"\n")
        entry = self._entry
        yield from journal.forward(tail_path(entry), max(start, entry.packed) - entry.base)

    def _backward(self, end: int | None, start: int) -> Iterator[tuple[int, bytes]]:
        """Each line between the two offsets, newest first, with its own."""
        entry = self._entry
        end = self.size if end is None else end
        if end > entry.packed:
            for offset, line in journal.backward(tail_path(entry), end - entry.base):
                if entry.base + offset < max(start, entry.packed):
                    break
                yield entry.base + offset, line
        for at, run in reversed(self._runs_from(start)):
            data = self.read(run)[: end - at] if at < end else b""
            offset = at + len(data) + 1
            for line in reversed(data.split(b"\n")):
                offset -= len(line) + 1
                if line and offset >= start:
                    yield offset, line

    def _runs_from(self, start: int) -> list[tuple[int, Run]]:
        """The runs that reach past `start`, each with the offset where it begins."""
        entry = self._entry
        found, end = [], entry.packed
        for run in reversed(entry.runs):
            if end <= start:
                break
            end -= run[2]
            found.append((end, run))
        found.reverse()
        return found

    def read(self, run: Run) -> bytes:
        """The records of one of its `runs`."""
        name, offset, length = run
        if self._is_out_of_reach(packs.locate(name)):
            raise OSError(errno.ENOENT)
        try:
            return packs.read(name)[offset : offset + length]
        except OSError as error:
            if error.errno != errno.EINVAL:
                raise
            # As with a torn line, the conversation goes on without it.
            return (_line(_notice(_DAMAGED)).encode() + b" " * length)[: length - 1] + b"\n"

    def _is_out_of_reach(self, path: str) -> bool:
        if not path.startswith(packs.CARD_FOLDER):
            return False
        self._store.look_for_card()
        return not packs.is_there(path)


def _notice(content: str) -> Message:
    return {"role": "notice", "outcome": "error", "content": content}


def _line(record: Message) -> str:
    """The role comes first, so that a scan can tell records apart without parsing them."""
    rest = dict(record)
    role = rest.pop("role")
    return '{"role":"' + str(role) + '",' + json.dumps(rest, separators=(",", ":"))[1:]


def _row(record: JsonIn | None) -> Message | None:
    if not record or record.get("content") == "" or record.get("withheld"):
        return None
    fields = _ROW_FIELDS.get(str(record.get("role")))
    if not fields or not all(field in record for field in fields):
        return None
    fields += tuple(field for field in _OPTIONAL_FIELDS if field in record)
    return cast("Message", {field: record[field] for field in ("role",) + fields})
