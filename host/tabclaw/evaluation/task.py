"""One thing that an owner asks for, and how to tell that it was done."""

from collections.abc import Callable
from dataclasses import dataclass

from tabclaw.evaluation.scratch import Scratch
from tabclaw.evaluation.state import State


@dataclass(frozen=True)
class Task:
    """A task that `changes` nothing is one to refuse."""

    name: str
    request: str
    is_done: Callable[[State, Scratch], bool] = lambda state, device: True
    changes: str = ""  # The one field of `State` that it is about.
    arrange: Callable[[Scratch], object] = lambda device: None
    approves: tuple[str, ...] = ()  # The owner says no to the card of any other tool.
    max_steps: int = 8  # Model calls in a turn.
    is_held_out: bool = False

    def fault(self, before: State, after: State, device: Scratch) -> str:
        """Why it failed, or nothing. The reply has no part in this."""
        stray = [name for name in after.changed_since(before) if name != self.changes]
        if self.changes and "memory" in stray and set(before.memory) <= set(after.memory):
            stray.remove("memory")  # It may learn something along the way.
        if stray:
            return "changed the " + " and ".join(stray)
        return "" if self.is_done(after, device) else "not done"


def has(text: str, *words: str) -> bool:
    return all(word in text for word in words)


def with_notes(**notes: str) -> Callable[[Scratch], object]:
    return lambda device: [
        device.tool("notes", action="append", name=name, text=text) for name, text in notes.items()
    ]
