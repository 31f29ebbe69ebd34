"""A span of a log in a few figures, for the model."""

import re
from typing import TYPE_CHECKING

from firmware.features.card.series import Series, figures
from system import dates, jsontext
from system.card_logs import Log
from tools_registry.tool import ToolError

if TYPE_CHECKING:
    from system.card import Card
    from system.clock import Clock
    from system.shapes import JsonIn, JsonOut

LAST_ROWS = 5
_MAX_LAST_BYTES = 2000
_POINTS = 24
_MOMENT = r"(20\d\d)-(\d\d)-(\d\d)([T ](\d\d):(\d\d)(:(\d\d))?(Z|([+-]\d\d):(\d\d))?)?$"


async def for_model(card: Card, clock: Clock, arguments: JsonIn) -> JsonOut:
    log, chosen = Log(card, arguments["name"]), arguments.get("column")
    start, end = span_of(clock, arguments)
    columns, points = log.columns(), arguments.get("points", _POINTS)
    every = {name: Series(columns, name, points) for name in ([chosen] if chosen else columns)}
    count = 0

    def take(cells: list[bytes]) -> None:
        nonlocal count
        count += 1
        for series in every.values():
            series.take(cells)

    def when(time: bytes) -> str:
        return clock.iso(int(time))[:19]

    await log.scan(start, end, take)
    summed = {}
    for name, series in every.items():
        whole = series.whole()
        times = {"min_at": when(whole.low_time), "max_at": when(whole.high_time)} if whole else {}
        summed[name] = dict(figures(whole), **times)
    last = await log.last(LAST_ROWS)
    while len(last) > 1 and len(jsontext.dumps(last)) > _MAX_LAST_BYTES:
        last.pop(0)
    span = {"start": clock.iso(start), "end": clock.iso(end), "rows": count}
    result = dict(span, columns=summed, last=last)
    if chosen:
        result["course"] = [dict(figures(s), time=when(s.time)) for s in every[chosen].steps]
    return result


def span_of(clock: Clock, arguments: JsonIn) -> tuple[int, int]:
    end = _moment(clock, arguments["end"], True) if arguments.get("end") else clock.now()
    if arguments.get("start"):
        return _moment(clock, arguments["start"], False), end
    return end - dates.DAY_S + 1, end


def _moment(clock: Clock, given: str, is_end: bool) -> int:
    """A date alone stands for its first second or, as an end, its last."""
    found = re.match(_MOMENT, given)
    fields = tuple(int(found.group(at) or 0) for at in (1, 2, 3, 5, 6, 8)) if found else ()
    if not found or not 1 <= fields[1] <= 12 or dates.fields(dates.seconds(*fields))[:6] != fields:
        raise ToolError("bad_arguments: give a time as 2027-01-31 or 2027-01-31T08:00.")
    local = dates.seconds(*fields) + (dates.DAY_S - 1 if is_end and not found.group(4) else 0)
    if not found.group(9):
        return local - clock.zone.offset_s(local - clock.zone.offset_s(local))
    hours, minutes = found.group(10) or "+0", found.group(11) or "0"
    return local - int(hours) * 3600 - int(hours[0] + minutes) * 60
