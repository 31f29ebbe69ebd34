"""Time zones, by the changes that are announced, and then a yearly rule. Times are Unix seconds."""

import re

from zone_rules import TABLE

from system import dates

_ABBREVIATION = re.compile("<[^>]*>|[A-Za-z]+")
_HOUR_S = 3600
_DEFAULT_CHANGE_TIME = "2"


class Zone:
    """A time zone, by its IANA name in any letter case. Raises ValueError for another name."""

    def __init__(self, name: str) -> None:
        key = f"\n{'_'.join(name.split())} ".encode()
        start = TABLE.find(key)  # A stored name is found at once, with no copy of the table.
        if start < 0 and (start := TABLE.lower().find(key.lower())) < 0:
            raise ValueError("unknown time zone")
        line = TABLE[start + 1 : TABLE.find(b"\n", start + 1)].decode()
        self.name, rule, *listed = line.partition("|")[0].split()
        self._listed = [[int(number) for number in change.split(":")] for change in listed]
        offsets, *self._changes = rule.split(",")
        west = _ABBREVIATION.sub(" ", offsets).split()
        self._standard_s = -_seconds(west[0])
        self._daylight_s = -_seconds(west[1]) if len(west) > 1 else self._standard_s + _HOUR_S

    def offset_s(self, moment: int) -> int:
        """Seconds east of UTC at that moment."""
        for until, offset_s in self._listed:
            if moment < until:
                return offset_s
        if not self._changes:
            return self._standard_s
        year = dates.fields(moment + self._standard_s)[0]
        start = _change(self._changes[0], year) - self._standard_s
        end = _change(self._changes[1], year) - self._daylight_s
        is_daylight = start <= moment < end if start < end else not end <= moment < start
        return self._daylight_s if is_daylight else self._standard_s


def _seconds(text: str) -> int:
    """From [+-]h[:mm[:ss]]."""
    parts = text.lstrip("+-").split(":")
    total = sum(int(part) * unit for part, unit in zip(parts, (_HOUR_S, 60, 1)))
    return -total if text.startswith("-") else total


def _change(rule: str, year: int) -> int:
    """The local time of a change written Mmonth.week.day[/time]. Week 5 is the last."""
    date, _, time_of_day = rule.partition("/")
    month, week, sunday_based_day = (int(part) for part in date[1:].split("."))
    first = dates.seconds(year, month, 1)
    days = (sunday_based_day - 1 - dates.fields(first)[6]) % 7 + 7 * (week - 1)
    if dates.fields(first + days * dates.DAY_S)[1] != month:
        days -= 7
    return first + days * dates.DAY_S + _seconds(time_of_day or _DEFAULT_CHANGE_TIME)
