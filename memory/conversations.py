"""All conversations, and which one is open."""

from typing import TYPE_CHECKING, Callable

from memory.conversation import UNTITLED, Conversation
from system import files, log, text
from system.errors import explain
from system.events import EventKind

if TYPE_CHECKING:
    from memory.messages import Summary
    from system.clock import Clock
    from system.events import Empty, Events

FOLDER = "/flash/chats"
FORMAT = 1
SESSIONS_CHANGED: EventKind[Empty] = EventKind("sessions_changed")
MAX_TITLE_BYTES = 80
_INDEX = FOLDER + "/index.json"


class Conversations:
    def __init__(self, clock: Clock, events: Events) -> None:
        self._clock = clock
        self._events = events
        self.look_for_card: Callable[[], object] = lambda: None  # The slot does not announce one.
        files.make_folders(FOLDER)
        stems = [name.partition(".")[0] for name in files.names(FOLDER)]
        # Each is read from flash when first needed.
        self._all: dict[int, Conversation | None] = {int(s): None for s in stems if s.isdigit()}
        index = files.load_or_set_aside(_INDEX, FORMAT) or {}
        # An id is never used twice, so a late reply cannot reach a newer conversation.
        self._last_id: int = max([index.get("last_id", 0)] + list(self._all))
        self.current_id: int = index.get("current", 0)
        if self.current_id not in self._all:
            self._open_another()

    def exists(self, id: int) -> bool:
        return id in self._all

    def ids(self) -> list[int]:
        return list(self._all)

    def get(self, id: int) -> Conversation:
        conversation = self._all[id] = self._all[id] or self._load(id)
        return conversation

    def summaries(self) -> list[Summary]:
        """Newest first."""
        loaded = [self.get(id) for id in list(self._all)]
        loaded.sort(key=lambda each: (each.updated, each.id), reverse=True)
        return [{"id": each.id, "title": each.title, "updated": each.updated} for each in loaded]

    def create(self) -> int:
        """Adds a conversation without opening it."""
        conversation = self._load(self._last_id + 1)
        conversation.update(updated=self._clock.now())
        self._last_id = conversation.id
        self._all[conversation.id] = conversation
        return conversation.id

    def new(self) -> int:
        self.select(self.create())
        return self.current_id

    def select(self, id: int) -> None:
        self.current_id = self.get(id).id
        try:
            files.save_record(_INDEX, FORMAT, {"current": id, "last_id": self._last_id})
        except OSError as error:  # A full flash must not bar the way to what can be deleted.
            log.warning(explain(error).message)
        self._events.emit(SESSIONS_CHANGED, {})

    def delete(self, id: int) -> None:
        self.get(id).erase()
        del self._all[id]
        if id == self.current_id:
            self._open_another()
        else:
            self.select(self.current_id)

    def begin_turn(self, id: int, message: str) -> None:
        """Stores the user's message. The first one also names the conversation."""
        conversation = self.get(id)
        title = conversation.title
        if title == UNTITLED:
            title = text.one_line(message, MAX_TITLE_BYTES)
        conversation.update(title=title, updated=self._clock.now())
        conversation.append({"role": "user", "content": message})
        self._events.emit(SESSIONS_CHANGED, {})

    def _load(self, id: int) -> Conversation:
        return Conversation(FOLDER, id, lambda: self.look_for_card())

    def _open_another(self) -> None:
        self.select(self.summaries()[0]["id"] if self._all else self.create())
