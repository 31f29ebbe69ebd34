"""Calls from the firmware to the simulator's virtual hardware: one JSON line each way."""

import _thread
import json
import time
from typing import Any

import _sim

_READ_BYTES = 512


class HardwareLink:
    """The line, for any thread. The other end answers at once, so the loop never stalls."""

    def __init__(self, fd: int) -> None:
        self._fd = fd
        self._lock = _thread.allocate_lock()
        self._unread = b""
        # Ctrl-C can leave an answer unread, even across a soft reset. Numbers tell it from ours.
        self._number: int = time.ticks_us()

    def call(self, name: str, *arguments: object) -> Any:
        """`name` is "part.method". Raises the OSError with which the part refuses."""
        with self._lock:
            self._number += 1
            _sim.write(self._fd, json.dumps((self._number, name, arguments)).encode() + b"\n")
            prefix = f"{self._number} ".encode()
            line = self._read_line()
            while not line.startswith(prefix):
                line = self._read_line()
        refusal, result = json.loads(line[len(prefix) :])
        if refusal:
            raise OSError(*refusal)
        return result

    def _read_line(self) -> bytes:
        while b"\n" not in self._unread:
            piece = _sim.read(self._fd, _READ_BYTES)
            if not piece:
                raise SystemExit  # The simulator has gone, and the power with it.
            self._unread += piece
        line, self._unread = self._unread.split(b"\n", 1)
        return line
