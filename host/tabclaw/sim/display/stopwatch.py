"""For --device-speed: LVGL's own processor time, without that of the server around it."""

import time
from collections import Counter
from collections.abc import Callable
from typing import Any

# This process sleeps between batches, which leaves the caches cold for each function's first call.
_COLD_NS = 25_000
_LEAST_NS = 300


class Stopwatch:
    """It reads the wall clock, which is quick, and checks long intervals against processor time."""

    def __init__(self) -> None:
        self.is_on = False
        self.flushed_bytes = 0
        self._spent: Counter[str] = Counter()
        self._running = ""
        self._began_ns = self._began_cpu_ns = 0

    def timed(self, name: str, function: Callable[..., Any], *args: Any) -> Any:
        """Calls `function`, and books its time under `name`. With no name, it is not LVGL's."""
        if not self.is_on:
            return function(*args)
        outer = self._switch(name)
        try:
            return function(*args)
        finally:
            self._switch(outer)

    def take(self) -> tuple[dict[str, int], int] | None:
        """Nanoseconds by function, and the bytes flushed, since it was last asked."""
        if not self.is_on:
            return None
        taken = self._spent, self.flushed_bytes
        self._spent, self.flushed_bytes = Counter(), 0
        return taken

    def _switch(self, name: str) -> str:
        spent_ns = time.perf_counter_ns() - self._began_ns
        if earlier := self._running:
            if spent_ns > _COLD_NS:
                spent_ns = min(spent_ns, time.thread_time_ns() - self._began_cpu_ns)
            spent_ns -= 0 if earlier in self._spent else _COLD_NS
            self._spent[earlier] += max(_LEAST_NS, spent_ns)
        self._running = name
        if name:
            self._began_cpu_ns = time.thread_time_ns()
            self._began_ns = time.perf_counter_ns()
        return earlier


STOPWATCH = Stopwatch()
