"""The time zones of one calendar: IANA's by name, and any other by the feed's own VTIMEZONE."""

from typing import TYPE_CHECKING, Callable

from firmware.features.calendar import days
from firmware.features.calendar.rule import Rule
from system.dates import DAY_S
from system.zones import Zone

if TYPE_CHECKING:
    # The offsets before and after, the wall times at which it begins, and its rule, if any.
    Observance = tuple[int, int, list[int], str]
    Definition = str | list[Observance]  # An IANA name, or "" for the owner's zone.

DATE, FLOATING, UTC = 0, 1, 2  # The first of every calendar's zones.
_MAX_REMEMBERED = 64


class WallClock:
    """Turns one zone's wall times into moments, and back."""

    def __init__(self, offset_s: Callable[[int], int]) -> None:
        self._offset_s = offset_s
        self._at_midnight: dict[int, int] = {}

    def moment(self, wall: int) -> int:
        """Of a time that comes twice, the first. One that is skipped has the earlier offset."""
        day = wall // DAY_S
        before, after = self._on(day - 1), self._on(day + 2)
        if before == after or self._offset_s(wall - before) == before:
            return wall - before
        return wall - (after if self._offset_s(wall - after) == after else before)

    def wall(self, moment: int) -> int:
        day = moment // DAY_S
        offset_s = self._on(day)
        return moment + (offset_s if offset_s == self._on(day + 1) else self._offset_s(moment))

    def day(self, moment: int) -> int:
        return self.wall(moment) // DAY_S

    def midnight(self, day: int) -> int:
        return self.moment(day * DAY_S)

    def _on(self, day: int) -> int:
        if day not in self._at_midnight:
            if len(self._at_midnight) == _MAX_REMEMBERED:
                self._at_midnight.clear()
            self._at_midnight[day] = self._offset_s(min(day, days.LAST - 1) * DAY_S)
        return self._at_midnight[day]


class Zones:
    """A calendar's wall clocks by number, each made when it is first needed."""

    def __init__(self, definitions: list[Definition], local: WallClock) -> None:
        self._definitions = definitions
        self._local = local
        self._made: dict[int, WallClock] = {}

    def __getitem__(self, zone: int) -> WallClock:
        if not (definition := self._definitions[zone]):
            return self._local
        if zone not in self._made:
            source = Zone(definition) if isinstance(definition, str) else _Defined(definition)
            self._made[zone] = WallClock(source.offset_s)
        return self._made[zone]

    def convert(self, wall: int, zone: int, to: int) -> int:
        """A date, or a time without a zone, is taken to be in the other zone already."""
        if zone == to or zone in (DATE, FLOATING):
            return wall
        return self[to].wall(self[zone].moment(wall))


def iana_name(name: str) -> str:
    """Also of one such as /mozilla.org/20050126_1/Europe/Berlin. Empty if it names none."""
    parts = name.split("/")
    for count in (3, 2, 1):
        try:
            return Zone("/".join(parts[-count:])).name
        except ValueError:
            pass
    return ""


class _Defined:
    """A zone as a VTIMEZONE gives it."""

    def __init__(self, observances: list[Observance]) -> None:
        self._observances = observances
        self._years: dict[int, list[tuple[int, int]]] = {}

    def offset_s(self, moment: int) -> int:
        year = days.date(moment // DAY_S)[0]
        if year not in self._years:
            self._years[year] = self._changes(year)
        passed = [change for change in self._years[year] if change[0] <= moment]
        return max(passed)[1] if passed else self._observances[0][0]

    def _changes(self, year: int) -> list[tuple[int, int]]:
        """The moment and the new offset of each change that may be the latest in that year."""
        changes = []
        for before, after, starts, text in self._observances:
            if text:
                rule, last = Rule(text, starts[0]), days.number(year + 1, 1, 1)
                last = min(last, days.wall(rule.until) // DAY_S + 1) if rule.until else last
                starts = starts + [each for day in rule.between(last - 732, last) for each in day]
            changes += [(start - before, after) for start in starts]
        return changes
