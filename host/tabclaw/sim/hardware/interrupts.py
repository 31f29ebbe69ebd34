"""The interrupt lines, whose far end is `boards/sim/port/interrupts.c`."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

KEYBOARD, PROVISIONER = 100, 101  # A pin's line has the pin's number.


class Interrupts:
    def __init__(self) -> None:
        self._link: socket.socket | None = None
        self._lock = threading.Lock()

    @contextmanager
    def wired_to(self, link: socket.socket) -> Iterator[None]:
        """For one boot."""
        link.setblocking(False)
        self._link = link
        try:
            yield
        finally:
            with self._lock, link:
                self._link = None

    def fire(self, line: int) -> None:
        with self._lock, suppress(OSError):  # A processor that hangs or has no power misses it.
            if self._link:
                self._link.send(bytes([line]))
