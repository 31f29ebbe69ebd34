"""One conversation: its records in <id>.jsonl, and what else is known of it in <id>.meta.json.

`user`, `assistant` and `tool` records are the model's messages. `context` records, and replies
marked `withheld`, are for the model alone. `work` and `notice` records are for people alone.
"""

import json
from typing import TYPE_CHECKING, Callable, Iterator, cast

from system import files, journal

if TYPE_CHECKING:
    from memory.messages import Message
    from system.shapes import JsonIn

FORMAT = 1
META_SUFFIX = ".meta.json"
UNTITLED = "New chat"
AWAY = "This conversation was moved to the SD card to free storage. Put that card in to open it."
_MESSAGE_ROLES = ("user", "assistant", "tool", "context")
_ROW_FIELDS = {
    "user": ("content",),
    "assistant": ("content",),
    "work": ("steps", "elapsed_ms", "log"),
    "notice": ("outcome", "content"),
}
_USER_LINE = b'{"role":"user"'
_TOOL_LINE = b'{"role":"tool"'


class Conversation:
    def __init__(
        self, folder: str, id: int, look_for_card: Callable[[], object] = lambda: None
    ) -> None:
        self.id = id
        self._look_for_card = look_for_card
        self.flash_path = f"{folder}/{id}.jsonl"
        self._meta_path = f"{folder}/{id}{META_SUFFIX}"
        self._meta = files.load_or_set_aside(self._meta_path, FORMAT) or {}

    @property
    def path(self) -> str:
        """Of its records, which move to the card when the flash runs low."""
        return str(self._meta.get("moved_to", self.flash_path))

    @property
    def is_away(self) -> bool:
        """Whether its records are on a card that is not in the slot."""
        if self.path == self.flash_path:
            return False
        self._look_for_card()
        try:
            return not files.exists(self.path)
        except OSError:
            return True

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
        return files.size(self.path) or 0

    def listed(self, key: str) -> list[str]:
        """A list that another part keeps for each conversation, such as its tool groups."""
        return list(self._meta.get(key, ()))

    def update(self, **changes: object) -> None:
        meta = self._meta | changes
        files.save_record(self._meta_path, FORMAT, meta)
        self._meta = meta

    def append(self, *records: Message) -> None:
        journal.append(self.path, *[_line(record) for record in records])

    def messages(self) -> Iterator[Message]:
        """The model's messages from `skip` on."""
        for line in journal.forward(self.path, self.skip):
            record = journal.parse(line)
            if record and record.get("role") in _MESSAGE_ROLES:
                yield cast("Message", record)

    def messages_before(self, end: int) -> Iterator[Message]:
        """The model's messages between `skip` and `end`, newest first."""
        for offset, line in journal.backward(self.path, end):
            if offset < self.skip:
                return
            record = journal.parse(line)
            if record and record.get("role") in _MESSAGE_ROLES:
                yield cast("Message", record)

    def turn_start_within(self, max_bytes: int) -> int:
        """Where the oldest turn starts that leaves at most `max_bytes`; at least the last turn."""
        earliest = self.size - max_bytes
        start = None
        for offset, line in journal.backward(self.path):
            if offset < self.skip or (offset < earliest and start is not None):
                break
            if line.startswith(_USER_LINE) and journal.parse(line):
                start = offset
        return self.skip if start is None else start

    def transcript(self, limit: int, before: int | None = None) -> tuple[list[Message], int | None]:
        """The last rows for people, oldest first, and the `before` that gives the older ones."""
        if self.is_away:
            return [{"role": "notice", "outcome": "error", "content": AWAY}], None
        rows: list[Message] = []
        older = None
        for offset, line in journal.backward(self.path, before):
            row = None if line.startswith(_TOOL_LINE) else _row(journal.parse(line))
            if row and len(rows) == limit:
                break
            if row:
                rows.append(row)
                older = offset
        else:
            older = None
        rows.reverse()
        return rows, older

    def erase(self) -> None:
        # The records go first: after a power cut here, what remains is an empty conversation.
        if self.path != self.flash_path and not self.is_away:
            files.remove(self.path)
        files.remove(self.flash_path)
        files.remove(self._meta_path)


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
    return cast("Message", {field: record[field] for field in ("role",) + fields})
