"""The timers and the next alarm on the home screen."""

from typing import TYPE_CHECKING

from firmware.features.schedule.declared import JOBS_CHANGED
from firmware.features.schedule.job import SNOOZE
from firmware.features.schedule.pages import upcoming
from firmware.features.schedule.scheduler import Scheduler
from system.events import SETTINGS_CHANGED
from ui import icons, theme
from ui.glance import ALARM, TIMERS, Row

if TYPE_CHECKING:
    from firmware.parts import Parts
    from ui.glance import Glance
    from ui.page import Page

MAX_TIMERS = 4
HUGE_TIMERS = 2  # The others are in the type of the words, to leave room for the rest of the day.


def build(page: Page, parts: Parts, glance: Glance) -> None:
    jobs = parts.feature(Scheduler).jobs

    def open_timers() -> None:
        page.shell.open("clock", "Timer")

    def timer_rows() -> list[Row]:
        timers, rows = upcoming.timers(jobs), []
        card.period_s = 1 if timers and timers[0].enabled else 0
        for index, job in enumerate(timers[:MAX_TIMERS]):
            left_s = jobs.countdown_s(job)
            is_huge = job.enabled and index < HUGE_TIMERS and left_s < 3600
            icon, color = (
                (icons.TIMER, theme.WARNING) if job.enabled else (icons.PAUSE, theme.MUTED)
            )
            lead = upcoming.countdown(left_s)
            rows.append(Row(job.title, open_timers, lead, "" if is_huge else icon, color, is_huge))
        if more := len(timers[MAX_TIMERS:]):
            rows.append(Row(f"{more} more", open_timers, icon=icons.TIMER))
        return rows

    def alarm_rows() -> list[Row]:
        job = upcoming.next_alarm(jobs)
        if not job:
            return []
        words = "Snoozed: " * (job.owner == SNOOZE) + job.title
        lead = upcoming.alarm_time(jobs.clock, job)
        return [Row(words, lambda: page.shell.open("clock", "Alarms"), lead, icons.BELL)]

    card = glance.add(TIMERS, timer_rows, (JOBS_CHANGED,))
    glance.add(ALARM, alarm_rows, (JOBS_CHANGED, SETTINGS_CHANGED), 60)
