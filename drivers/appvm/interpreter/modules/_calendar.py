"""What `datetime` is built on: the count of days, lengths of time, and fixed zones."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DAY = 86_400_000_000  # All lengths are in microseconds.


def ordinal(year: int, month: int, day: int) -> int:
    """1 January of the year 1 is 1. The years here begin in March, so a leap day comes last."""
    year, month = divmod(12 * year + month - 3, 12)
    return 365 * year + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5 + day - 306


def civil(days: int) -> tuple[int, int, int]:
    year = days // 366
    while ordinal(year + 1, 1, 1) <= days:
        year += 1
    month = (days - ordinal(year, 1, 1)) // 32 + 1
    month += ordinal(year, month + 1, 1) <= days
    return year, month, days - ordinal(year, month, 0)


def scaled(number: float, unit: int) -> int:
    """Exact for the whole part, and for as much of the rest as a float holds."""
    whole = int(number)
    return whole * unit + (round((number - whole) * 1e6) * unit + 500_000) // 1_000_000


def seconds(length: int) -> Any:
    """Whole, where a float would round them."""
    whole, rest = divmod(length, 1_000_000)
    return whole + rest / 1_000_000 if abs(whole) < 1 << 24 else whole


class Ordered:
    """Compared by `_key()`: a kind, and a number."""

    def _key(self) -> tuple[str, int]:
        raise NotImplementedError

    def _minus(self, other: Any) -> int:
        if not isinstance(other, Ordered) or self._key()[0] != other._key()[0]:
            raise TypeError(f"cannot compare or subtract {self!r} and {other!r}")
        return self._key()[1] - other._key()[1]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ordered) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __lt__(self, other: Any) -> bool:
        return self._minus(other) < 0

    def __le__(self, other: Any) -> bool:
        return self._minus(other) <= 0

    def __gt__(self, other: Any) -> bool:
        return self._minus(other) > 0

    def __ge__(self, other: Any) -> bool:
        return self._minus(other) >= 0


class timedelta(Ordered):
    def __init__(
        self,
        days: Any = 0,
        seconds: Any = 0,
        microseconds: Any = 0,
        milliseconds: Any = 0,
        minutes: Any = 0,
        hours: Any = 0,
        weeks: Any = 0,
    ) -> None:
        amounts = (microseconds, milliseconds, seconds, minutes, hours, days, weeks)
        units = (1, 1000, 1_000_000, 60_000_000, DAY // 24, DAY, 7 * DAY)
        self.length = sum([scaled(*each) for each in zip(amounts, units) if each[0]])
        self.days, rest = divmod(self.length, DAY)
        self.seconds, self.microseconds = divmod(rest, 1_000_000)

    def total_seconds(self) -> Any:
        return seconds(self.length)

    def _key(self) -> tuple[str, int]:
        return "length", self.length

    def __bool__(self) -> bool:
        return self.length != 0

    def __add__(self, other: Any) -> Any:
        return span(self.length + other.length) if isinstance(other, timedelta) else other + self

    def __sub__(self, other: Any) -> Any:
        return span(self._minus(other))

    def __neg__(self) -> Any:
        return span(-self.length)

    def __abs__(self) -> Any:
        return span(abs(self.length))

    def __mul__(self, times: Any) -> Any:
        return span(scaled(times, self.length))

    __rmul__ = __mul__

    def __truediv__(self, by: Any) -> Any:
        if isinstance(by, timedelta):
            return self.length / by.length
        return span(self.length * 1_000_000 // scaled(by, 1_000_000))

    def __floordiv__(self, by: Any) -> Any:
        return self.length // by.length if isinstance(by, timedelta) else span(self.length // by)

    def __mod__(self, by: Any) -> Any:
        return span(self.length % by.length)

    def __str__(self) -> str:
        days = f"{self.days} day{'s' * (abs(self.days) != 1)}, " if self.days else ""
        clock = f"{self.seconds // 3600}:{self.seconds // 60 % 60:02}:{self.seconds % 60:02}"
        return days + clock + (f".{self.microseconds:06}" if self.microseconds else "")

    def __repr__(self) -> str:
        parts = zip(
            ("days", "seconds", "microseconds"), (self.days, self.seconds, self.microseconds)
        )
        shown = ", ".join([f"{name}={value}" for name, value in parts if value])
        return f"datetime.timedelta({shown or 0})"


def span(length: int) -> timedelta:
    return timedelta(0, 0, length)


class timezone(Ordered):
    utc: Any

    def __init__(self, offset: timedelta, name: str = "") -> None:
        self._offset = offset
        minutes = abs(offset.length) // 60_000_000
        self.suffix = f"{'-' if offset.days else '+'}{minutes // 60:02}:{minutes % 60:02}"
        self._name = name or "UTC" + (self.suffix if offset else "")

    def utcoffset(self, _: Any) -> timedelta:
        return self._offset

    def tzname(self, _: Any = None) -> str:
        return self._name

    __str__ = tzname

    def _key(self) -> tuple[str, int]:
        return "zone", self._offset.length


timezone.utc = timezone(span(0))
