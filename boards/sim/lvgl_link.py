"""The firmware's end of the line to the display process, whose `server` module gives the format."""

import io
import json
from typing import Any, Callable

import _lease
import _pace
import _sim

MODULE, SERVER, PANEL = 0, 1, 2  # Handles that always exist.
MAX_BATCH_CALLS = 256
READ_BYTES = 16384


class LvReferenceError(Exception):
    """The widget has been deleted."""


_ERRORS = {error.__name__: error for error in (LvReferenceError, AttributeError, TypeError)}


class _Unbuffered(io.IOBase):
    def __init__(self, fd: int) -> None:
        self._fd = fd

    def write(self, piece: bytes) -> int:
        _sim.write(self._fd, piece)
        return len(piece)


class DisplayLink:
    def __init__(self, decode: Callable[[Any], Any], forget: Callable[[int], None]) -> None:
        fd = _sim.option("display-fd")
        if fd is None:
            raise OSError("the simulator was started without a display")
        self.last_called = ""  # The name in the latest call that was queued or has returned.
        self.missing = 0  # The latest character that no font had.
        self._fd = int(fd)
        self._unbuffered: Any = _Unbuffered(self._fd)
        self._decode = decode
        self._forget = forget
        self._batch: list[object] = []
        self._buffers: list[Any] = []
        self._callbacks: list[Callable[..., object] | None] = []
        self._free_slots: list[int] = []
        self._last_handle = PANEL
        self._greet()

    def new_handle(self) -> int:
        self._last_handle += 1
        return self._last_handle

    def hold(self, callback: Callable[..., object]) -> int:
        """Keeps a callback until the display process says that nothing can call it."""
        if not self._free_slots:
            self._free_slots.append(len(self._callbacks))
            self._callbacks.append(None)
        slot = self._free_slots.pop()
        self._callbacks[slot] = callback
        return slot

    def attach(self, buffer: Any) -> dict[str, int]:
        """An argument that travels raw. As text, a camera frame would not fit in the heap."""
        self._buffers.append(buffer)
        return {"buffer": len(self._buffers) - 1}

    def post(self, target: int, name: str, args: object, result: int = 0) -> None:
        """Queues a call. What it returns is dropped, or kept under the handle `result`."""
        self.last_called = name
        self._batch.append((target, name, args, result))
        if len(self._batch) >= MAX_BATCH_CALLS:
            self.call(SERVER, "count_handles", ())  # Any call carries the queue.

    def call(self, target: int, name: str, args: object) -> Any:
        """Runs the queue and then this call, serving callbacks until it returns."""
        self._batch.append((target, name, args, None))
        self._send("run", None)
        failure = None
        while True:
            kind, value, deleted, free_slots, work, missing = json.loads(self._receive())
            self.missing = missing or self.missing
            if work:
                _charge(*work)
            for handle in deleted:
                self._forget(handle)
            for slot in free_slots:
                self._callbacks[slot] = None
                self._free_slots.append(slot)
            if kind != "callback":
                break
            result = None
            try:
                result = self._callbacks[value[0]](*[self._decode(arg) for arg in value[1]])
            except Exception as error:  # On the device it would unwind through LVGL to our caller.
                failure = failure or error
            self._send("return", result if isinstance(result, (bool, int)) else None)
        self.last_called = name
        if failure:
            raise failure
        if kind == "error":
            raise _ERRORS.get(value[0], RuntimeError)(value[1])
        return self._decode(value)

    def _send(self, kind: str, value: object) -> None:
        batch, buffers, self._batch, self._buffers = self._batch, self._buffers, [], []
        for buffer in buffers:
            _sim.write(self._fd, f"#{len(buffer)}\n")
            _sim.write(self._fd, buffer)
        message = kind, value, batch, _lease.expired()
        try:
            _sim.write(self._fd, json.dumps(message) + "\n")
        except MemoryError:  # To their callers the queued calls are done, so none may be lost.
            json.dump(message, self._unbuffered)
            _sim.write(self._fd, "\n")

    def _receive(self) -> bytes:
        """The two ends take turns, so a read never runs into the next line."""
        pieces = [self._read()]
        while not pieces[-1].endswith(b"\n"):
            pieces.append(self._read())
        return pieces[0] if len(pieces) == 1 else b"".join(pieces)

    def _read(self) -> bytes:
        data = _sim.read(self._fd, READ_BYTES)
        if not data:
            raise OSError("the display process has ended")
        return data

    def _greet(self) -> None:
        """Gets a fresh LVGL, even after a soft reset in the middle of a call."""
        _lease.expired()
        _sim.write(self._fd, b"\nhello\n")
        while not self._receive().endswith(b"hello\n"):
            pass
        if _sim.option("device-speed"):
            self.post(SERVER, "time_calls", ())


def _charge(ns_by_function: dict[str, int], flushed_bytes: int) -> None:
    for name, ns in ns_by_function.items():
        _pace.worked("LVGL " + name, ns)
    if flushed_bytes:
        _pace.flushed(flushed_bytes)
