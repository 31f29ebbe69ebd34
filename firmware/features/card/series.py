"""One column of a log, thinned as it is read, so that any number of rows takes the same heap."""

from typing import TYPE_CHECKING

from system import card_logs
from system.errors import Failure

if TYPE_CHECKING:
    from system.shapes import JsonOut


class Step:
    """Samples that follow each other. Times are cells until someone asks, as few are wanted."""

    def __init__(self, time: bytes, sample: float) -> None:
        self.time = self.low_time = self.high_time = time
        self.count = 1
        self.total = self.low = self.high = sample

    def pick(self, which: str) -> float:
        if which == "mean" and self.low != self.high:
            return self.total / self.count
        return self.low if which == "min" else self.high

    def add(self, time: bytes, sample: float) -> None:
        self.count += 1
        self.total += sample
        if sample < self.low:
            self.low, self.low_time = sample, time
        elif sample > self.high:
            self.high, self.high_time = sample, time

    def join(self, later: "Step") -> "Step":
        count, total = self.count + later.count, self.total + later.total
        self.add(later.low_time, later.low)
        self.add(later.high_time, later.high)
        self.count, self.total = count, total
        return self


class Series:
    """Every sample while they fit in `points` steps. Past that, neighbours join in pairs."""

    def __init__(self, columns: list[str], column: str, points: int) -> None:
        if column not in columns:
            raise Failure("no_column", "The log's columns are " + ", ".join(columns) + ".")
        self.steps: list[Step] = []
        self._index = len(card_logs.STAMPS) + columns.index(column)
        self._points = points
        self._per_step = 1

    def take(self, cells: list[bytes]) -> None:
        sample = card_logs.number(cells[self._index]) if self._index < len(cells) else None
        if sample is None:
            return
        steps = self.steps
        if len(steps) == self._points and steps[-1].count == self._per_step:
            self._per_step *= 2
            joined = [steps[at].join(steps[at + 1]) for at in range(0, len(steps) - 1, 2)]
            steps = self.steps = joined + steps[2 * len(joined) :]
        if steps and steps[-1].count < self._per_step:
            steps[-1].add(cells[1], sample)
        else:
            steps.append(Step(cells[1], sample))

    def whole(self) -> Step | None:
        """All of the steps as one."""
        if not self.steps:
            return None
        whole = Step(self.steps[0].low_time, self.steps[0].low)
        whole.count = whole.total = 0
        for step in self.steps:
            whole.join(step)
        return whole


def figures(step: Step | None) -> JsonOut:
    picked: JsonOut = {which: step and step.pick(which) for which in ("min", "max", "mean")}
    return dict(picked, count=step.count if step else 0)
