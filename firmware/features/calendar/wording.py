"""Days and events, as the screen and the speaker word them."""

from typing import TYPE_CHECKING

from firmware.features.calendar import days
from system.clock import WEEKDAYS
from system.dates import DAY_S
from ui.wording import MONTHS

if TYPE_CHECKING:
    from firmware.features.calendar.calendars import Calendars
    from firmware.features.calendar.event import Occurrence
    from firmware.features.calendar.zones import WallClock


def time(local: WallClock, moment: int) -> str:
    return "{:02}:{:02}".format(*divmod(local.wall(moment) % DAY_S // 60, 60))


def weekday(day: int) -> str:
    return WEEKDAYS[days.weekday(day)]


def date(day: int) -> str:
    _, month, day_of_month = days.date(day)
    return f"{weekday(day)}, {day_of_month} {MONTHS.split()[month - 1]}"


def relative(day: int, today: int) -> str:
    return {today: "Today", today + 1: "Tomorrow"}.get(day) or date(day)


def reminder(calendars: Calendars, occurrence: Occurrence) -> str:
    """Such as "Dentist, tomorrow at 09:30, High Street"."""
    local, today = calendars.local, calendars.today
    day = local.day(occurrence.start)
    when = relative(day, today).lower() if 0 <= day - today < 2 else "on " + date(day)
    if not occurrence.is_all_day:
        when = ("" if day == today else when + " ") + "at " + time(local, occurrence.start)
    return ", ".join(filter(None, (occurrence.title, when, occurrence.place)))
