"""Days counted from 1970, in any year: a birthday may start in 1950, and a zone's rule in 1601.

A wall time is what a clock on the wall shows, as seconds from 1970. A moment is Unix seconds.
"""

from system.dates import DAY_S

LAST = 47481  # 2099-12-31, where the device's own dates end.
_TO_1970 = 719_468  # From 1 March of the year 0. With March first, a leap day ends its year.
_ERA = 146_097  # 400 years.


def number(year: int, month: int, day: int) -> int:
    """`month` may be 13."""
    if month < 3:
        year, month = year - 1, month + 12
    leap_days = year // 4 - year // 100 + year // 400
    return 365 * year + leap_days + (153 * (month - 3) + 2) // 5 + day - 1 - _TO_1970


def date(day: int) -> tuple[int, int, int]:
    era, rest = divmod(day + _TO_1970, _ERA)
    year = (rest - rest // 1460 + rest // 36524 - rest // 146_096) // 365
    rest -= 365 * year + year // 4 - year // 100
    month = (5 * rest + 2) // 153
    day = rest - (153 * month + 2) // 5 + 1
    return era * 400 + year + (month > 9), (month + 2) % 12 + 1, day


def weekday(day: int) -> int:
    """Monday is 0."""
    return (day + 3) % 7


def iso(day: int) -> str:
    return "{:04}-{:02}-{:02}".format(*date(day))


def wall(text: str) -> int:
    """From 20270105 or 20270105T093000, with any Z, hyphens and colons. Raises ValueError."""
    day, _, time = text.rstrip("Z").replace("-", "").replace(":", "").partition("T")
    if len(day) != 8 or len(time) not in (0, 4, 6) or not (day + time).isdigit():
        raise ValueError
    digits, clock = int(day), int((time + "000000")[:6])
    fields = digits // 10000, digits // 100 % 100, digits % 100
    hour, minute, second = clock // 10000, clock // 100 % 100, clock % 100
    found = number(*fields)
    if date(found) != fields or hour > 24 or minute > 59 or second > 60:
        raise ValueError
    return found * DAY_S + (hour * 3600 + minute * 60 + second)
