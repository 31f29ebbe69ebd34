"""Times the event loop's turns, for `tabclaw doctor --bench`."""

import asyncio
import gc
import time
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from system.shapes import JsonOut

MAX_MS = 120_000  # A host that has gone must not leave it running.


class Meter:
    """Runs from its making until `stop`. Meanwhile only a full heap brings on a collection."""

    def __init__(self) -> None:
        gc.collect()
        self._threshold = gc.threshold()
        gc.threshold(-1)
        self._queue: Any = asyncio.core._io_queue
        self._wait = self._queue.wait_io_event
        self._queue.wait_io_event = self._between_tasks
        self._busy_us = self._stall_us = 0
        self._result: JsonOut | None = None
        self._began = self._turn_began = time.ticks_us()

    def stop(self) -> JsonOut:
        if self._result is None:
            elapsed_us = time.ticks_diff(self._end_turn(), self._began)
            del self._queue.wait_io_event
            gc.threshold(self._threshold)
            self._result = {
                "elapsed_us": elapsed_us,
                "busy_us": self._busy_us,
                "stall_us": self._stall_us,
            }
        return self._result

    def _between_tasks(self, timeout_ms: int) -> None:
        if time.ticks_diff(self._end_turn(), self._began) > MAX_MS * 1000:
            self._turn_began = time.ticks_us()
            self.stop()
        self._wait(timeout_ms)
        self._turn_began = time.ticks_us()

    def _end_turn(self) -> int:
        now = time.ticks_us()
        turn_us = time.ticks_diff(now, self._turn_began)
        self._busy_us += turn_us
        self._stall_us = max(self._stall_us, turn_us)
        return now
