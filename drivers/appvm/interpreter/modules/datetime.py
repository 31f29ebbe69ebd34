"""Python's `datetime`. Local time is the owner's, to the second."""

from _calendar import DAY, Ordered, civil, ordinal, scaled, span
from _calendar import timedelta as timedelta
from _calendar import timezone as timezone

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_clock: Any = __import__("time")  # That name is a class here.
UTC = timezone.utc
_EPOCH = 719_163 * DAY
_SECOND = 1_000_000
_DATE = ("year", "month", "day")
_TIME = ("hour", "minute", "second", "microsecond", "tzinfo")


class _Fields(Ordered):
    _NAMES: tuple[str, ...]
    year, month, day = 1900, 1, 1
    hour = minute = second = microsecond = 0
    tzinfo: Any = None

    def __init__(self, *values: Any, **named: Any) -> None:
        named.update(zip(self._NAMES, values))
        needed = _DATE if "year" in self._NAMES else ()
        if len(values) > len(self._NAMES) or not set(needed) <= set(named) <= set(self._NAMES):
            raise TypeError("it takes " + ", ".join(self._NAMES))
        for name, value in named.items():
            setattr(self, name, value)
        last = ordinal(self.year, self.month + 1, 0) - ordinal(self.year, self.month, 0)
        for name, most in zip(_DATE + _TIME, (9999, 12, last, 23, 59, 59, 999_999)):
            if not (name in _DATE) <= getattr(self, name) <= most:
                raise ValueError(name + " is out of range")

    def replace(self, **changes: Any) -> Any:
        return type(self)(**({name: getattr(self, name) for name in self._NAMES} | changes))

    def utcoffset(self) -> Any:
        return self.tzinfo and self.tzinfo.utcoffset(self)

    def timetuple(self) -> Any:
        days = ordinal(self.year, self.month, self.day)
        fields = tuple([getattr(self, name) for name in _DATE + _TIME[:3]])
        return fields + ((days - 1) % 7, days - ordinal(self.year, 1, 0), -1)

    def strftime(self, format: str) -> Any:
        zone = (self.tzinfo.suffix.replace(":", ""), str(self.tzinfo)) if self.tzinfo else ("", "")
        parts = format.split("%%")
        for code, text in zip(("%f", "%z", "%Z"), (f"{self.microsecond:06}",) + zone):
            parts = [part.replace(code, text) for part in parts]
        return _clock.strftime("%%".join(parts), self.timetuple())

    def __repr__(self) -> str:
        values = [getattr(self, name) for name in self._NAMES if name != "tzinfo"]
        for _ in range(2):
            values = values if values[-1] else values[:-1]
        zone = f", tzinfo={self.tzinfo}" if self.tzinfo else ""
        return f"datetime.{type(self).__name__}({', '.join(map(str, values))}{zone})"

    def _wall(self) -> int:
        seconds = (self.hour * 60 + self.minute) * 60 + self.second
        return ordinal(self.year, self.month, self.day) * DAY + seconds * _SECOND + self.microsecond

    def _key(self) -> tuple[str, int]:
        kind = self._NAMES[0] + self._NAMES[-1] + ("+" if self.tzinfo else "")
        return kind, self._wall() - (self.utcoffset().length if self.tzinfo else 0)

    def _iso_time(self, timespec: str = "auto") -> Any:
        lengths = {"hours": 2, "minutes": 5, "seconds": 8, "milliseconds": 12, "microseconds": 15}
        length = lengths.get(timespec, 15 if self.microsecond else 8)
        return self.strftime("%T.%f")[:length] + (self.tzinfo.suffix if self.tzinfo else "")

    @classmethod
    def fromisoformat(cls, text: str) -> Any:
        from _dates_read import from_iso

        return cls(**from_iso(text, "year" in cls._NAMES))


class time(_Fields):
    _NAMES = _TIME
    isoformat = __str__ = _Fields._iso_time


class date(_Fields):
    _NAMES: tuple[str, ...] = _DATE
    min: Any
    max: Any

    @classmethod
    def _at(cls, wall: int, zone: Any = None) -> Any:
        days, rest = divmod(wall, DAY)
        seconds, microsecond = divmod(rest, _SECOND)
        clock = (seconds // 3600, seconds // 60 % 60, seconds % 60, microsecond, zone)
        return cls(*(civil(days) + clock)[: len(cls._NAMES)])

    @classmethod
    def fromordinal(cls, days: int) -> Any:
        return cls(*civil(days))

    @classmethod
    def fromtimestamp(cls, seconds: Any, tz: Any = None) -> Any:
        moment = _EPOCH + scaled(seconds, _SECOND)
        return cls._at(moment + (tz or _zone_at(moment)).utcoffset(None).length, tz)

    @classmethod
    def today(cls) -> Any:
        return cls.fromtimestamp(_clock.time())

    def toordinal(self) -> int:
        return self._wall() // DAY

    def weekday(self) -> int:
        return (self.toordinal() - 1) % 7

    def isoweekday(self) -> int:
        return self.weekday() + 1

    def isocalendar(self) -> tuple[int, int, int]:
        thursday = self.toordinal() - self.weekday() + 3
        year = civil(thursday)[0]
        return year, (thursday - ordinal(year, 1, 1)) // 7 + 1, self.isoweekday()

    def isoformat(self) -> str:
        return f"{self.year:04}-{self.month:02}-{self.day:02}"

    __str__ = isoformat

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, timedelta):
            raise TypeError("only a timedelta can be added to a date")
        return self._at(self._wall() + other.length, self.tzinfo)

    def __sub__(self, other: Any) -> Any:
        if not isinstance(other, timedelta):
            return span(self._minus(other))
        return self + (-other if isinstance(self, datetime) else timedelta(-other.days))


class datetime(date):
    _NAMES = _DATE + _TIME

    @classmethod
    def now(cls, tz: Any = None) -> Any:
        return cls.fromtimestamp(_clock.time(), tz)

    @classmethod
    def utcnow(cls) -> Any:
        return cls.now(UTC).replace(tzinfo=None)

    @classmethod
    def combine(cls, day: Any, clock: Any) -> Any:
        return cls._at(day.toordinal() * DAY + clock._wall() % DAY, clock.tzinfo)

    @classmethod
    def strptime(cls, text: str, format: str) -> Any:
        from _dates_read import from_format

        return cls(**from_format(text, format))

    def date(self) -> Any:
        return date(self.year, self.month, self.day)

    def time(self) -> Any:
        return time(self.hour, self.minute, self.second, self.microsecond)

    def timestamp(self) -> Any:
        """Whole seconds, as a float would round them."""
        if self.tzinfo:
            return (self._key()[1] - _EPOCH) // _SECOND
        return _clock.mktime(self.timetuple()[:8])

    def astimezone(self, tz: Any = None) -> Any:
        seconds = self.timestamp()
        there = self.fromtimestamp(seconds, tz or _zone_at(_EPOCH + seconds * _SECOND))
        return there.replace(microsecond=self.microsecond)

    def isoformat(self, sep: str = "T", timespec: str = "auto") -> Any:
        return super().isoformat() + sep + self._iso_time(timespec)

    def __str__(self) -> str:
        return str(self.isoformat(" "))


date.min, date.max = date(1, 1, 1), date(9999, 12, 31)
datetime.min, datetime.max = datetime(1, 1, 1), datetime(9999, 12, 31, 23, 59, 59, 999_999)


def _zone_at(moment: int) -> timezone:
    """The owner's, as it is then."""
    local = datetime(*_clock.localtime((moment - _EPOCH) // _SECOND)[:6])
    return timezone(span(local._wall() - moment // _SECOND * _SECOND))
