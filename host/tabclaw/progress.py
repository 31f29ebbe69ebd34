"""Telling the user what a slow step is doing. It goes to stderr: stdout is for results."""

import fcntl
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextmanager
def exclusively(lock: Path) -> Iterator[None]:
    """Waits for any other tabclaw that is doing the same step."""
    lock.parent.mkdir(parents=True, exist_ok=True)
    with lock.open("w") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say(f"Waiting for another tabclaw to release {lock.name}")
            fcntl.flock(file, fcntl.LOCK_EX)
        yield
