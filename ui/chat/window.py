"""Which of a conversation's rows are shown: a bounded run of whole pages."""

from typing import TYPE_CHECKING

import lvgl as lv

from ui import widgets

if TYPE_CHECKING:
    from memory.conversation import Conversation
    from memory.messages import Message

    # A row, counted from the last, and the share of it that lies above. It outlasts a new layout.
    Place = tuple[int, float]

PAGE_ROWS = 12
MAX_ROWS = 48
MAX_KEPT = 2


class Window:
    """Pages count from the newest, which is 0 and grows. `rows` holds their widgets."""

    def __init__(self, conversation: Conversation, rows: lv.obj) -> None:
        self.conversation = conversation
        self.rows = rows
        self.stored_size: int | None = None  # The conversation's, while this is just its last page.
        self._ends: list[int | None] = [None, None]  # Where each page ends, as far as is known.
        self._newest = 0
        self._counts: list[int] = []  # The rows of each page that is shown, newest first.

    @property
    def count(self) -> int:
        return sum(self._counts)

    @property
    def has_earlier(self) -> bool:
        return self._ends[self._newest + len(self._counts)] is not None

    @property
    def has_later(self) -> bool:
        return self._newest > 0

    def grow(self, count: int) -> None:
        self.stored_size = None
        self._counts[:1] = [sum(self._counts[:1]) + count]

    def take_earlier(self) -> tuple[list[Message], int]:
        """The rows to put at the top, and how many at the bottom make room for them."""
        page, self.stored_size = self._newest + len(self._counts), None
        rows, start = self.conversation.transcript(PAGE_ROWS, self._ends[page])
        self._ends[page + 1 :] = [start]
        self._counts.append(len(rows))
        dropped = 0
        while self._is_overfull():
            dropped += self._counts.pop(0)
            self._newest += 1
        return rows, dropped

    def take_later(self) -> tuple[list[Message], int] | None:
        """The reverse of `take_earlier`. None if the newest page has outgrown the window."""
        end, start = self._ends[self._newest - 1], self._ends[self._newest] or 0
        rows, rest = self.conversation.transcript(MAX_ROWS, end, start)
        if rest is not None:
            return None
        self._newest -= 1
        self._counts.insert(0, len(rows))
        dropped = 0
        while self._is_overfull():
            dropped += self._counts.pop()
        return rows, dropped

    def take_again(self, former: "Window", place: Place) -> list[Message]:
        """For an empty window: the rows of `former`, from the page that holds `place` on."""
        self._ends, self._newest = former._ends[:], former._newest
        rows = self.take_earlier()[0]
        while len(rows) < place[0] and self.has_earlier and self.count < MAX_ROWS:
            earlier, dropped = self.take_earlier()
            rows = earlier + rows[: len(rows) - dropped]
        return rows

    def place_at(self, y: int) -> Place | None:
        """None below the last row."""
        y, count = y - self.rows.get_y(), self.rows.get_child_count()
        for index in range(count):
            row = self.rows.get_child(index)
            if y < row.get_y() + row.get_height():
                return count - index, max(0, y - row.get_y()) / max(1, row.get_height())
        return None

    def y_of(self, place: Place) -> int:
        if not (count := self.rows.get_child_count()):
            return 0
        row = self.rows.get_child(max(0, count - place[0]))
        return int(self.rows.get_y() + row.get_y() + place[1] * row.get_height())

    def _is_overfull(self) -> bool:
        return self.count > MAX_ROWS and len(self._counts) > 2  # The one being read stays.


class KeptWindows:
    """The last pages of the conversations that were just left, hidden, for the owner's return."""

    def __init__(self) -> None:
        self._kept: list[Window] = []

    def put(self, window: Window) -> None:
        if window.stored_size is None:
            window.rows.delete()
        else:
            widgets.show(window.rows, False)
            self._kept.append(window)

    def take(self, conversation: Conversation) -> Window | None:
        """Its window, unless it has grown since. Those beyond the limit go."""
        found = None
        for kept in [each for each in self._kept if each.conversation.id == conversation.id]:
            self._kept.remove(kept)
            if kept.stored_size == conversation.size:
                found = kept
            else:
                kept.rows.delete()
        self.trim(MAX_KEPT)
        return found

    def trim(self, count: int) -> None:
        while len(self._kept) > count:
            self._kept.pop(0).rows.delete()
