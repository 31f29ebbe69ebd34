"""Five-field cron expressions, and wall-clock times, in a zone that has daylight saving."""

from typing import TYPE_CHECKING

from system import dates
from system.dates import DAY_S
from system.text import is_number

if TYPE_CHECKING:
    from system.zones import Zone

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_DAYS = "sun mon tue wed thu fri sat"
# Each field's name, lowest and highest value, and the words for its values.
_FIELDS = (
    ("minute", 0, 59, ""),
    ("hour", 0, 23, ""),
    ("day", 1, 31, ""),
    ("month", 1, 12, _MONTHS),
    ("weekday", 0, 7, _DAYS),
)
_SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_LAST_WEEK = -1
_MONTH_DAYS = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)


class Cron:
    """A parsed expression, or else ValueError with what is wrong. Weekday 0 is Sunday.

    Of Quartz's additions it takes the day L (the last), and the weekdays 1#2 (the second Monday)
    and 5L (the last Friday).
    """

    def __init__(self, expression: str) -> None:
        expression = " ".join(expression.lower().split()).replace(", ", ",")
        texts = _SHORTHANDS.get(expression, expression).replace("?", "*").split()
        if len(texts) != len(_FIELDS):
            raise ValueError("it needs five fields: minute hour day month weekday, and no seconds")
        self._is_last_day = texts[2] == "l"
        if self._is_last_day:
            texts[2] = "28-31"
        texts[4], self.week = _weekday_and_week(texts[4])
        self.minutes, self.hours, self.days, self.months, weekdays = [
            _values(text, *field) for text, field in zip(texts, _FIELDS)
        ]
        self.weekdays = sorted({day % 7 for day in weekdays})
        self.takes_either_day = "*" not in (texts[2][0], texts[4][0])
        self._has_fixed_hours = texts[1][0] != "*" and len(self.hours) < 24
        if self.week and texts[2] != "*":
            raise ValueError("a weekday with # or L needs * as its day")
        longest = max(_MONTH_DAYS[month - 1] for month in self.months)
        if self.days[0] > longest and not self.takes_either_day:
            raise ValueError(f"none of its months has a day {self.days[0]}")

    def next_after(self, moment: int, zone: Zone) -> int:
        day = (moment + zone.offset_s(moment)) // DAY_S * DAY_S
        while True:
            _, month, date, _, _, _, weekday = dates.fields(day)
            if month not in self.months:
                day += max(1, 29 - date) * DAY_S
                continue
            matches = (
                date in self.days and (not self._is_last_day or _ends_month(day, 1)),
                (weekday + 1) % 7 in self.weekdays and self._is_in_week(day, date),
            )
            is_day = any(matches) if self.takes_either_day else all(matches)
            if is_day and (found := self._first_on(day, moment, zone)):
                return found
            day += DAY_S

    def _is_in_week(self, day: int, date: int) -> bool:
        if self.week == _LAST_WEEK:
            return _ends_month(day, 7)
        return self.week in (0, (date + 6) // 7)

    def _first_on(self, day: int, after: int, zone: Zone) -> int | None:
        before, later = _offsets_around(day, zone)
        if before == later:
            wall = self._first_wall(day, after + before)
            return wall and wall - before
        if self._has_fixed_hours:  # Each of its times happens once, whatever the clocks do.
            wall = self._first_wall(day, after + min(before, later))
            while wall and moment_of(wall, zone) <= after:
                wall = self._first_wall(day, wall)
            return wall and moment_of(wall, zone)
        found = []  # It keeps its rhythm through the change, so either offset may give the next.
        for offset in (before, later):
            wall = self._first_wall(day, after + offset)
            while wall and zone.offset_s(wall - offset) != offset:
                wall = self._first_wall(day, wall if offset == later else day + DAY_S)
            if wall:
                found.append(wall - offset)
        return min(found) if found else None

    def _first_wall(self, day: int, after: int) -> int | None:
        elapsed_s = after - day
        for hour in self.hours:
            if (hour + 1) * 3600 > elapsed_s:
                for minute in self.minutes:
                    if hour * 3600 + minute * 60 > elapsed_s:
                        return day + hour * 3600 + minute * 60
        return None


def weekly(expression: str) -> tuple[int, int, list[int]] | None:
    """Its hour, minute and weekdays, if those say all of it."""
    cron = Cron(expression)
    is_any_date = len(cron.days) == 31 and len(cron.months) == 12 and not cron.week
    if is_any_date and not cron.takes_either_day and len(cron.hours) == len(cron.minutes) == 1:
        return cron.hours[0], cron.minutes[0], cron.weekdays
    return None


def moment_of(wall: int, zone: Zone) -> int:
    """When local clocks first show `wall`, or else jump past it."""
    before, later = _offsets_around(wall, zone)
    for offset in (before, later):
        if zone.offset_s(wall - offset) == offset:
            return wall - offset
    jump = (wall - later) // 900 * 900  # Clocks change on a quarter of an hour.
    while zone.offset_s(jump) != later:
        jump += 900
    return jump


def _offsets_around(wall: int, zone: Zone) -> tuple[int, int]:
    return zone.offset_s(wall - DAY_S), zone.offset_s(wall + 2 * DAY_S)


def _ends_month(day: int, within_days: int) -> bool:
    return dates.fields(day + within_days * DAY_S)[2] <= within_days


def _weekday_and_week(text: str) -> tuple[str, int]:
    """The week is 0 for every one."""
    weekday, mark, week = text.partition("#")
    if not mark and not text.endswith("l"):
        return text, 0
    weekday, week = (weekday, week) if mark else (text[:-1], "l")
    if week not in ("1", "2", "3", "4", "5", "l") or not (weekday.isdigit() or weekday.isalpha()):
        raise ValueError("# and L take one weekday, as in mon#2 or friL")
    return weekday, _LAST_WEEK if week == "l" else int(week)


def _values(text: str, name: str, low: int, high: int, words: str) -> list[int]:
    def number(part: str) -> int:
        if part[:3] in words.split() and part.isalpha():
            return low + words.split().index(part[:3])
        if not is_number(part) or not low <= int(part) <= high:
            raise ValueError(f"its {name} must be from {low} to {high}, not “{part}”")
        return int(part)

    values: set[int] = set()
    for item in text.split(","):
        span, slash, step = item.partition("/")
        first, dash, last = span.partition("-")
        start = low if span == "*" else number(first)
        end = number(last) if dash else high if span == "*" or slash else start
        if end < start and not words:  # 9-5 more likely means 9-17 than all night.
            both = f"{start}-{high},{low}-{end}"
            raise ValueError(f"its {name} range “{span}” runs backwards; to go round, use {both}")
        if slash and not (is_number(step) and 1 <= int(step) <= high + 1):
            raise ValueError(f"its {name} step must be from 1 to {high + 1}")
        count = len(words.split()) if end < start else high + 1  # As in fri-mon, which goes round.
        for value in range(start, end + 1 + count * (end < start), int(step or 1)):
            values.add(low + (value - low) % count)
    return sorted(values)
