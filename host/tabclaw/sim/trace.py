"""Reads where the device's time went, as boards/sim/port/pace_trace.c writes it.

P NUMBER CALLER NAME          a place: a function, or [other work], under the place that called it
T END ORIGIN NUMBER NS CALLS  a turn of the event loop, with the last three for each place in it

END is the device's clock, and ORIGIN the computer's monotonic clock at which that would read 0.
"""

import threading
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

Stack = tuple[str, ...]  # Outermost first.

COLLECTION = "[collection]"
FRAME = "[frame flush]"
_NS_PER_MS = 1e6
_HOLDER_SHARE = 0.5


@dataclass(frozen=True)
class Turn:
    """One stretch in which the event loop did not turn."""

    end_ms: float
    spent: list[tuple[Stack, float, int]]  # Each place's own milliseconds, and its calls.

    @cached_property
    def ms(self) -> float:
        return sum(ms for _, ms, _ in self.spent)

    @property
    def start_ms(self) -> float:
        return self.end_ms - self.ms

    @cached_property
    def stall_ms(self) -> float:
        return self.ms - self.ms_in(COLLECTION)

    def only(self, name: str) -> "Turn":
        """What was spent in the function whose name ends so, and in all that it called."""
        spent = [each for each in self.spent if any(part.endswith(name) for part in each[0])]
        return Turn(self.end_ms, spent)

    def ms_in(self, name: str) -> float:
        """Without what it called."""
        return sum(ms for stack, ms, _ in self.spent if stack[-1].endswith(name))

    def calls_of(self, name: str) -> int:
        return sum(calls for stack, _, calls in self.spent if stack[-1].endswith(name))

    def holder(self) -> Stack:
        """The deepest chain of calls that has most of its time, collections apart."""
        below: dict[Stack, float] = {}
        for stack, ms, _ in self.spent:
            for depth in range(len(stack) * (stack[-1] != COLLECTION)):
                below[stack[: depth + 1]] = below.get(stack[: depth + 1], 0) + ms
        enough_ms = self.stall_ms * _HOLDER_SHARE
        return max((stack for stack in below if below[stack] > enough_ms), key=len, default=())


class Trace:
    """One boot's trace, followed as it grows. Any thread may ask."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._offset = 0
        self._lock = threading.Lock()
        self._stacks: dict[int, Stack] = {0: ()}
        self._turns: list[Turn] = []
        self._origin_ns = 0

    def now_ms(self) -> float:
        """The device's clock. It is early by as much as the running turn has fallen behind."""
        self._read_on()
        return (time.monotonic_ns() - self._origin_ns) / _NS_PER_MS

    def turns(self, first: int = 0) -> list[Turn]:
        self._read_on()
        return self._turns[first:]

    def _read_on(self) -> None:
        with self._lock, self._path.open("rb") as file:
            file.seek(self._offset)
            for line in file:
                if not line.endswith(b"\n"):
                    break
                self._offset += len(line)
                self._take(line.decode(errors="replace").rstrip())

    def _take(self, line: str) -> None:
        if line[0] == "P":
            _, number, caller, name = line.split(" ", 3)
            self._stacks[int(number)] = (*self._stacks[int(caller)], name)
            return
        end_ns, self._origin_ns, *rest = map(int, line.split()[1:])
        spent = [
            (self._stacks[number] or ("[interpreter]",), ns / _NS_PER_MS, calls)
            for number, ns, calls in zip(rest[::3], rest[1::3], rest[2::3])
        ]
        self._turns.append(Turn(end_ns / _NS_PER_MS, spent))


def profile(turns: Iterable[Turn], rows: int) -> str:
    """Two tables of functions: by their own time, and with all that they call."""
    own: dict[str, float] = {}
    whole: dict[str, float] = {}
    calls: Counter[str] = Counter()
    for stack, (ms, count) in _by_stack(turns).items():
        own[stack[-1]] = own.get(stack[-1], 0) + ms
        calls[stack[-1]] += count
        for name in set(stack):
            whole[name] = whole.get(name, 0) + ms
    lines = []
    for order in (own, whole):
        lines.append(f"{'own ms':>9} {'in all':>9} {'calls':>7}")
        for name in sorted(order, key=order.__getitem__, reverse=True)[:rows]:
            lines.append(f"{own.get(name, 0):9.1f} {whole[name]:9.1f} {calls[name]:7}  {name}")
        lines.append("")
    return "\n".join(lines)


def call_tree(turns: Iterable[Turn], least_share: float) -> str:
    """Who called what, down to calls with that share of the time."""
    whole: dict[Stack, float] = {}
    by_stack = _by_stack(turns)
    for stack, (ms, _) in by_stack.items():
        for depth in range(len(stack) + 1):
            whole[stack[:depth]] = whole.get(stack[:depth], 0) + ms
    shown = [stack for stack in whole if stack and whole[stack] >= whole[()] * least_share]
    shown.sort(key=lambda stack: [(-whole[stack[: n + 1]], name) for n, name in enumerate(stack)])
    lines = [f"{'in all':>9} {'calls':>7}"]
    for stack in shown:
        calls = by_stack.get(stack, (0, 0))[1]
        lines.append(f"{whole[stack]:9.1f} {calls:7} {' ' * len(stack)}{stack[-1]}")
    return "\n".join(lines) + "\n"


def _by_stack(turns: Iterable[Turn]) -> dict[Stack, tuple[float, int]]:
    sums: dict[Stack, tuple[float, int]] = {}
    for turn in turns:
        for stack, ms, calls in turn.spent:
            earlier_ms, earlier_calls = sums.get(stack, (0, 0))
            sums[stack] = earlier_ms + ms, earlier_calls + calls
    return sums
