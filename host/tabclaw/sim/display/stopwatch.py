"""For --device-speed: LVGL's own processor time, without that of the server around it."""

import sys
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

# This process sleeps between batches, which leaves the caches cold for each function's first call.
_COLD_NS = 25_000
_LEAST_NS = 300
_PROBES, _PROBE_LOOPS = 4, 250


class Stopwatch:
    """It reads the wall clock, which is quick, and checks long intervals against processor time."""

    def __init__(self) -> None:
        self.is_on = False
        self.flushed_bytes = 0
        self._spent: Counter[str] = Counter()
        self._running = ""
        self._best_probe_ns = sys.maxsize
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
        share = self._share_of_best_speed() if self._spent.total() > _COLD_NS else 1
        taken = {name: int(ns * share) for name, ns in self._spent.items()}, self.flushed_bytes
        self._spent, self.flushed_bytes = Counter(), 0
        return taken

    def _share_of_best_speed(self) -> float:
        """A core's speed can halve from one moment to the next, as when its sibling is busy."""
        times = []
        for _ in range(_PROBES):
            began_ns = time.perf_counter_ns()
            for number in range(_PROBE_LOOPS):
                hash((number, number + 1))
            times.append(time.perf_counter_ns() - began_ns)
        self._best_probe_ns = min(self._best_probe_ns, *times)
        return self._best_probe_ns / min(times)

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
