"""Devices by name, each started on its first use, so that a dead one cannot fail the boot."""

import errno
from typing import Any, Callable

from system.errors import HardwareError


class Unavailable(HardwareError):
    """A part is missing or dead."""

    def __init__(self, sentence: str, next_step: str = "") -> None:
        super().__init__("unavailable", sentence, next_step)


class Devices:
    """A board's devices. The caller of `get` says which type it expects."""

    def __init__(self, create: Callable[[str], object]) -> None:
        self._create = create
        self._started: dict[str, object] = {}

    def get(self, name: str) -> Any:
        """Raises Unavailable, and tries again on the next call."""
        if name not in self._started:
            try:
                self._started[name] = self._create(name)
            except OSError as error:
                raise unavailable(name.replace("_", " "), error)
        return self._started[name]

    def forget(self, name: str) -> None:
        """Has the next `get` start the device afresh."""
        self._started.pop(name, None)


def unavailable(part: str, error: OSError) -> Unavailable:
    if error.errno == errno.ENODEV:
        return Unavailable(f"No answer from the {part}.")
    return Unavailable(f"A fault in the {part}: {error}.")


class answering:
    """`with answering("battery"):` turns a bus error into Unavailable."""

    def __init__(self, part: str) -> None:
        self._part = part

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, OSError):
            raise unavailable(self._part, error)
