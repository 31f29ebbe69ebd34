"""The time of day, as whole Unix seconds: a single-precision float would round it to 128 s."""

from typing import TYPE_CHECKING, Protocol

from system import dates, keys
from system.events import CLOCK_SET
from system.zones import Zone

if TYPE_CHECKING:
    from system.events import Events
    from system.settings import Settings

    class Rtc(Protocol):
        def datetime(self, __fields: tuple[int, ...]) -> object: ...


WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")

_EARLIEST_REAL_TIME = dates.seconds(2025, 1, 1)


class Clock:
    def __init__(self, rtc: Rtc, settings: Settings, events: Events) -> None:
        self._rtc = rtc
        self._settings = settings
        self._events = events
        self._zone = Zone(settings[keys.TIMEZONE])
        self._booted = self.now()  # Ticks wrap within days, so they cannot count uptime.

    @property
    def is_set(self) -> bool:
        return self.now() >= _EARLIEST_REAL_TIME

    @property
    def zone(self) -> Zone:
        name = self._settings[keys.TIMEZONE]
        if name != self._zone.name:
            self._zone = Zone(name)
        return self._zone

    def now(self) -> int:
        return dates.now()

    def uptime_s(self) -> int:
        return self.now() - self._booted

    def set(self, moment: int) -> None:
        step_s = moment - self.now()
        self._booted += step_s
        year, month, day, hour, minute, second, weekday = dates.fields(moment)
        self._rtc.datetime((year, month, day, weekday, hour, minute, second, 0))
        self._events.emit(CLOCK_SET, {"step_s": step_s})

    def local(self, moment: int | None = None) -> tuple[int, ...]:
        """Year, month, day, hour, minute, second and weekday in the owner's zone."""
        moment = self.now() if moment is None else moment
        return dates.fields(moment + self.zone.offset_s(moment))

    def in_words(self) -> str:
        """Such as "Friday 2027-01-01 09:30, Europe/Paris". Empty until the clock is set."""
        if not self.is_set:
            return ""
        now = self.now()
        day, time = WEEKDAYS[self.local(now)[6]], self.iso(now)[:16].replace("T", " ")
        return f"{day} {time}, {self.zone.name}"

    def iso(self, moment: int | None = None) -> str:
        """ISO 8601, with the local offset."""
        moment = self.now() if moment is None else moment
        offset_s = self.zone.offset_s(moment)
        hours, minutes = divmod(abs(offset_s) // 60, 60)
        stamp = "{:04}-{:02}-{:02}T{:02}:{:02}:{:02}".format(*self.local(moment))
        sign = "-" if offset_s < 0 else "+"
        return f"{stamp}{sign}{hours:02}:{minutes:02}"
