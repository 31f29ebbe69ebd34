"""claw.log. Each call needs the permission of the tool that does the same for the model."""

from typing import TYPE_CHECKING

from apps.runtime import checks
from apps.runtime.services import guard
from apps.runtime.services.pace import Pace
from firmware.features.card.series import Series, figures
from firmware.features.card.tools import APPEND, READ_LOG
from system import dates, text
from system.card_logs import Log
from system.errors import Failure
from tools_registry.grants import TOOL
from tools_registry.tool import WRITE, Action

if TYPE_CHECKING:
    from apps.runtime.run import Run
    from system.card import Card
    from system.clock import Clock
    from system.shapes import JsonOut
    from tools_registry.approvals import Approvals

MAX_POINTS = 1500
MAX_LAST_ROWS = 100
_YEAR_2100 = 4_102_444_800


class ClawLog:
    """One run's logging."""

    CALLS = ("append", "series", "last")

    def __init__(self, run: Run, card: Card, clock: Clock, approvals: Approvals) -> None:
        self._run = run
        self._card = card
        self._clock = clock
        self._approvals = approvals
        self._pace = Pace(burst=20, then_every_ms=100)  # Each row wears the card.

    async def append(self, name: object, values: object) -> int:
        log = self._log(name)
        if not isinstance(values, dict) or not values:
            raise TypeError('the values must be a dict, such as {"kw": 3.2}')
        action = Action(WRITE, "Add to the log " + text.one_line(str(name), 80), receipt="")
        caller = await guard.admit(self._run, self._approvals, APPEND, action)
        await self._pace.wait()
        guard.audit(caller, self._approvals, APPEND, action, action.summary)
        return log.append(self._clock, values)

    async def series(
        self,
        name: object,
        column: object,
        start: object = -dates.DAY_S,
        end: object = 0,
        points: object = 200,
        pick: object = "mean",
    ) -> JsonOut:
        log, column = self._log(name), checks.text(column, "the column")
        span = self._moment(start, "start"), self._moment(end, "end")
        points = checks.integer(points, "points", 1, MAX_POINTS)
        pick = checks.choice(pick, "pick", ("mean", "min", "max"))
        await self._run.require(TOOL + READ_LOG)
        columns = self._columns(log)
        series = Series(columns or [column], column, points)
        if columns:
            await log.scan(span[0], span[1], series.take)
        values = [step.pick(pick) for step in series.steps]
        times = [int(step.time) for step in series.steps]
        return dict(figures(series.whole()), values=values, times=times)

    async def last(self, name: object, count: object = 1) -> list[JsonOut]:
        log, count = self._log(name), checks.integer(count, "count", 1, MAX_LAST_ROWS)
        await self._run.require(TOOL + READ_LOG)
        return await log.last(count) if self._columns(log) else []

    def _log(self, name: object) -> Log:
        return Log(self._card, checks.text(name, "the log's name"))

    def _columns(self, log: Log) -> list[str]:
        """A chart may be opened before its first sample."""
        try:
            return log.columns()
        except Failure as failure:
            if failure.code != "not_found":
                raise
        return []

    def _moment(self, given: object, what: str) -> int:
        seconds = checks.integer(given, what, -_YEAR_2100, _YEAR_2100)
        return seconds if seconds > 0 else self._clock.now() + seconds
