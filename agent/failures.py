"""Tells a model that is stuck from one that errs now and then in a long task."""

from binascii import crc32

from agent.turn import TurnFailed
from system import text

MAX_SAME_FAILURES = 3
MAX_SHOWN_ERROR_BYTES = 400


class Failures:
    """A turn's failed calls. Those of one step count once, as the model had read no error yet."""

    def __init__(self) -> None:
        self._counts: dict[tuple[str, str, int | None], int] = {}
        self._in_step: set[tuple[str, str, int | None]] = set()

    def add(self, tool: str, arguments: str, error: str) -> None:
        """Counts against that very call, and against any call to the tool until one works."""
        self._in_step.add((tool, error, crc32(arguments.encode())))
        self._in_step.add((tool, error, None))

    def note_success(self, tool: str) -> None:
        for failure in list(self._counts):
            if failure[0] == tool and failure[2] is None:
                del self._counts[failure]

    def end_step(self) -> None:
        while self._in_step:
            tool, error, _ = failure = self._in_step.pop()
            self._counts[failure] = self._counts.get(failure, 0) + 1
            if self._counts[failure] == MAX_SAME_FAILURES:
                raise TurnFailed(
                    f"Stopped: {tool} failed the same way {MAX_SAME_FAILURES} times.\n"
                    + text.clip(error, MAX_SHOWN_ERROR_BYTES)
                )
