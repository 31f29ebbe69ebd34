"""A place below a conversation's rows, for a card that shows while it has a subject."""

from typing import TYPE_CHECKING, Any, Callable, Protocol

if TYPE_CHECKING:

    class SlotCard(Protocol):
        def refresh(self) -> None: ...
        def delete(self) -> None: ...


class Slot:
    """Holds `build(subject)` for as long as `find()` gives that very subject."""

    def __init__(self, find: Callable[[], object], build: Callable[[Any], SlotCard]) -> None:
        self.subject: object = None
        self._card: SlotCard | None = None
        self._find = find
        self._build = build

    def update(self) -> bool:
        """True if a card came or went."""
        subject = self._find()
        is_new = subject is not self.subject
        if is_new:
            self.clear()
            self.subject, self._card = subject, self._build(subject) if subject else None
        if self._card:
            self._card.refresh()
        return is_new

    def clear(self) -> None:
        if self._card:
            self._card.delete()
        self.subject = self._card = None
