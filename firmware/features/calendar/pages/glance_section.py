"""The next appointments, on the home screen."""

from typing import TYPE_CHECKING

from firmware.features.calendar import Opener
from firmware.features.calendar.declared import UPCOMING_CHANGED
from ui.glance import APPOINTMENTS, Row

if TYPE_CHECKING:
    from firmware.features.calendar.calendars import Calendars
    from firmware.parts import Parts
    from ui.glance import Glance
    from ui.page import Page

MAX_ROWS = 3


def build(page: Page, parts: Parts, glance: Glance) -> None:
    def rows() -> list[Row]:
        calendars = parts.feature(Opener).opened
        listed = _next(calendars) if calendars else []
        return [Row(title, lambda: page.shell.open("calendar"), lead) for lead, title in listed]

    glance.add(APPOINTMENTS, rows, (UPCOMING_CHANGED,), 60)


def _next(calendars: Calendars) -> list[tuple[str, str]]:
    from firmware.features.calendar import wording

    local, now, today = calendars.local, calendars.clock.now(), calendars.today
    left = [each for each in calendars.upcoming if max(each.end, each.start + 60) > now]
    begun = [each for each in left if each.start < now]
    later = left[len(begun) :]
    listed = []
    # What is under way, such as a holiday, must not crowd out what comes next.
    for each in (begun[-max(1, MAX_ROWS - len(later)) :] + later)[:MAX_ROWS]:
        day = max(today, local.day(each.start))
        lead = "" if day == today else wording.weekday(day)[:3] + " "
        if each.is_all_day:
            lead = lead.strip() or "Today"
        else:
            lead = "Now" if each.start < now else lead + wording.time(local, each.start)
        listed.append((lead, each.title))
    return listed
