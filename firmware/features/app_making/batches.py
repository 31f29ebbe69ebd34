"""The changes that one reply of the model makes to one app.

They were all written before any was made, so each names the revision that the first replaces.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from agent.turn import Turn
    from system.shapes import JsonOut


class Batch:
    def __init__(self, reply: int) -> None:
        self.reply = reply
        self.files: set[str] = set()  # Those that it has changed.
        self._first: object = None
        self._latest: str | None = None

    def expected(self, given: str | None) -> str | None:
        """A change from anywhere else still makes it stale."""
        is_own = given == self._first or self._first is None  # A new app had no revision to name.
        return self._latest if self._latest and is_own else given

    def note(self, file: str, result: JsonOut) -> JsonOut:
        if result["replaced"] != self._latest:
            self._first, self.files = result["replaced"], set()
        self._latest = str(result["revision"])
        if result["revision"] != result["replaced"]:
            self.files.add(file)
        return result


def batch_of(turn: Turn, name: str) -> Batch:
    batch: Batch | None = turn.state.get("app_batch " + name)
    if not batch or batch.reply != turn.rounds_left:
        batch = turn.state["app_batch " + name] = Batch(turn.rounds_left)
    return batch
