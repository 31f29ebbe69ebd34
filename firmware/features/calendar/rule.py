"""A rule of repetition (RRULE of RFC 5545), in wall time.

It tests each day by itself, so next week costs the same however long ago the series began.
"""

from typing import Iterator

from firmware.features.calendar import days
from system.dates import DAY_S
from system.text import is_number

MAX_CHARS = 1000
MAX_PER_DAY = 288  # Every five minutes.
_WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_STEP_S = {"HOURLY": 3600, "MINUTELY": 60}
_FREQUENCIES = ("YEARLY", "MONTHLY", "WEEKLY", "DAILY", "HOURLY", "MINUTELY")


class Rule:
    """Raises ValueError for one that it cannot follow. The caller applies `count` and `until`."""

    def __init__(self, text: str, start: int) -> None:
        parts = {}
        for part in text.upper().replace(" ", "").split(";"):
            name, _, value = part.partition("=")
            parts[name] = value

        def numbers(name: str, low: int, high: int) -> list[int]:
            listed = parts.get(name)
            return sorted({_whole(each, low, high) for each in listed.split(",")}) if listed else []

        self._frequency = frequency = parts.get("FREQ", "")
        is_gregorian = parts.get("RSCALE", "GREGORIAN") == "GREGORIAN"
        if frequency not in _FREQUENCIES or not is_gregorian or len(text) > MAX_CHARS:
            raise ValueError
        self.count = max(0, _whole(parts.get("COUNT") or "0", -1, 999_999))
        self.until = parts.get("UNTIL", "")
        self._interval = _whole(parts.get("INTERVAL") or "1", 0, 99_999) or 1
        self._week_start = _WEEKDAYS.index(parts.get("WKST") or "MO")
        self._months = numbers("BYMONTH", 1, 12)
        self._weeks = numbers("BYWEEKNO", -53, 53)
        self._year_days = numbers("BYYEARDAY", -366, 366)
        self._month_days = numbers("BYMONTHDAY", -31, 31)
        self._positions = numbers("BYSETPOS", -366, 366)
        self._weekdays: dict[int, list[int]] = {}  # Which of each in its month or year; 0 is all.
        for each in filter(None, parts.get("BYDAY", "").split(",")):
            nth = _whole(each[:-2] or "0", -53, 53) if frequency in _FREQUENCIES[:2] else 0
            self._weekdays.setdefault(_WEEKDAYS.index(each[-2:]), []).append(nth)

        self._day, self._time = divmod(start, DAY_S)
        self._first_period = self._period(self._day)
        self._fill_in_days()
        self._hours, self._minutes = numbers("BYHOUR", 0, 23), numbers("BYMINUTE", 0, 59)
        self._times = self._times_in_period(numbers("BYSECOND", 0, 59))
        self._chosen: tuple[int | None, dict[int, list[int]]] = None, {}

    def between(self, first: int, last: int) -> Iterator[list[int]]:
        """The starts on each of these days. Most lists are empty, and let the caller rest."""
        day = max(first, self._day)
        while day <= last:
            if self._months:
                year, month, _ = days.date(day)
                if month not in self._months:
                    day = days.number(year, month + 1, 1)
                    yield []
                    continue
            earliest = self._time if day == self._day else 0
            yield [day * DAY_S + time for time in self._times_on(day) if time >= earliest]
            day += 1

    def _fill_in_days(self) -> None:
        """What the rule leaves open is as at its start."""
        if self._weekdays or self._month_days or self._year_days:
            return
        _, month, day = days.date(self._day)
        if self._frequency == "WEEKLY" or self._weeks:
            self._weekdays[days.weekday(self._day)] = [0]
        elif self._frequency in ("YEARLY", "MONTHLY"):
            self._month_days = [day]
            if self._frequency == "YEARLY":
                self._months = self._months or [month]

    def _times_in_period(self, seconds: list[int]) -> list[int]:
        """From the start of a day or, if it repeats within one, of the hour or the minute."""
        unit_s = _STEP_S.get(self._frequency, DAY_S)
        hours = (self._hours or [self._time // 3600]) if unit_s > 3600 else [0]
        minutes = (self._minutes or [self._time // 60 % 60]) if unit_s > 60 else [0]
        seconds = seconds or [self._time % 60]
        periods = max(1, DAY_S // (unit_s * self._interval))
        if periods * len(hours) * len(minutes) * len(seconds) > MAX_PER_DAY:
            raise ValueError
        times = [h * 3600 + m * 60 + s for h in hours for m in minutes for s in seconds]
        if self._positions and self._frequency not in _FREQUENCIES[:3]:
            times = [times[index] for index in self._indexes(len(times))]
            self._positions = []
        return times

    def _times_on(self, day: int) -> list[int]:
        if not self._allows(day):
            return []
        if unit_s := _STEP_S.get(self._frequency):
            step_s = unit_s * self._interval
            first = (self._time // unit_s * unit_s - (day - self._day) * DAY_S) % step_s
            return [
                at + time
                for at in range(min(first, DAY_S), DAY_S, min(step_s, DAY_S))
                if not self._hours or at // 3600 in self._hours
                if not self._minutes or unit_s > 60 or at // 60 % 60 in self._minutes
                for time in self._times
            ]
        period = self._period(day)
        if (period - self._first_period) % self._interval:
            return []
        if not self._positions:
            return self._times
        if self._chosen[0] != period:
            self._chosen = period, self._choose(period)
        return self._chosen[1].get(day, [])

    def _period(self, day: int) -> int:
        """The number of its year, month, week or day."""
        if self._frequency == "WEEKLY":
            return (day + 3 - self._week_start) // 7
        if self._frequency not in ("YEARLY", "MONTHLY"):
            return day
        year, month, _ = days.date(day)
        return year if self._frequency == "YEARLY" else year * 12 + month - 1

    def _choose(self, period: int) -> dict[int, list[int]]:
        """The times that BYSETPOS picks in a year, a month or a week, by day."""
        if self._frequency == "WEEKLY":
            first = period * 7 - 3 + self._week_start
            end = first + 7
        elif self._frequency == "YEARLY":
            first, end = days.number(period, 1, 1), days.number(period + 1, 1, 1)
        else:
            year, month = divmod(period, 12)
            first, end = days.number(year, month + 1, 1), days.number(year, month + 2, 1)
        allowed, times = [day for day in range(first, end) if self._allows(day)], self._times
        chosen: dict[int, list[int]] = {}
        for index in self._indexes(len(allowed) * len(times)):
            chosen.setdefault(allowed[index // len(times)], []).append(times[index % len(times)])
        return chosen

    def _indexes(self, size: int) -> list[int]:
        within = [each for each in self._positions if 0 < abs(each) <= size]
        return sorted({each - 1 if each > 0 else size + each for each in within})

    def _allows(self, day: int) -> bool:
        nths = self._weekdays.get(days.weekday(day)) if self._weekdays else [0]
        if not nths:
            return False
        if 0 in nths and not (self._months or self._month_days or self._year_days or self._weeks):
            return True
        year, month, day_of_month = days.date(day)
        if self._months and month not in self._months:
            return False
        in_month = day_of_month, day - days.number(year, month + 1, 1)
        if not _is_among(self._month_days, in_month):
            return False
        in_year = _place_in_year(day, year)
        if not _is_among(self._year_days, in_year):
            return False
        if self._weeks:  # A week belongs to the year of its fourth day.
            fourth = day - (days.weekday(day) - self._week_start) % 7 + 3
            if not _is_among(self._weeks, _in_weeks(_place_in_year(fourth, days.date(fourth)[0]))):
                return False
        by_month = self._frequency == "MONTHLY" or self._months
        return 0 in nths or _is_among(nths, _in_weeks(in_month if by_month else in_year))


def _place_in_year(day: int, year: int) -> tuple[int, int]:
    """Counted from 1 at its start, and from -1 at its end."""
    return day - days.number(year, 1, 1) + 1, day - days.number(year + 1, 1, 1)


def _in_weeks(place: tuple[int, int]) -> tuple[int, int]:
    return (place[0] + 6) // 7, place[1] // 7


def _is_among(wanted: list[int], place: tuple[int, int]) -> bool:
    return not wanted or place[0] in wanted or place[1] in wanted


def _whole(text: str, low: int, high: int) -> int:
    if not (is_number(text.lstrip("+-")) and low <= int(text) <= high):
        raise ValueError
    return int(text)
