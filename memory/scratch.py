"""A conversation for work that leaves no history: a subagent's, or a job's call of a tool."""

from typing import TYPE_CHECKING, Iterator

from memory.archive.catalogue import Entry
from memory.conversation import Conversation

if TYPE_CHECKING:
    from memory.messages import Message
    from system.shapes import JsonIn


class Scratch(Conversation):
    """An unstored conversation, with `parent`'s tool groups, skills, id and grants."""

    def __init__(self, id: int, parent: Conversation | None = None) -> None:
        self.id = id
        self._parent = parent
        self._kept: JsonIn = (
            {key: parent.listed(key) for key in ("groups", "skills")} if parent else {}
        )
        self._messages: list[Message] = []
        self._roles: tuple[str, ...] = ("user", "context")  # The prompt holds each later step.

    @property
    def _entry(self) -> Entry:
        return Entry(self.id, self._kept, [], 0)

    @property
    def size(self) -> int:
        return 0

    def listed(self, key: str) -> list[str]:
        if key == "grants" and self._parent:
            return self._parent.listed(key)
        return super().listed(key)

    def update(self, **changes: object) -> None:
        if "grants" in changes and self._parent:
            self._parent.update(grants=changes.pop("grants"))
        self._kept = self._kept | changes

    def keep_steps(self) -> None:
        self._roles = ("user", "context", "assistant", "tool")

    def append(self, *records: Message) -> None:
        self._messages += [record for record in records if record["role"] in self._roles]

    def messages(self, start: int = 0) -> Iterator[Message]:
        return iter(self._messages)

    def turn_start_within(self, max_bytes: int) -> int:
        return 0
