"""What is to ring next, for the screens that show it at a glance."""

from typing import TYPE_CHECKING

from firmware.features.schedule import wording as job_wording
from firmware.features.schedule.job import SNOOZE
from system.dates import DAY_S
from ui import wording

if TYPE_CHECKING:
    from firmware.features.schedule.job import Job
    from firmware.features.schedule.jobs import Jobs
    from system.clock import Clock


def timers(jobs: Jobs) -> list[Job]:
    """The running ones first, each kind by the time that it has left."""
    found = [job for job in jobs.all() if job.is_timer]
    return sorted(found, key=lambda job: (not job.enabled, jobs.countdown_s(job), job.id))


def next_alarm(jobs: Jobs) -> Job | None:
    """The first to ring within a week. One that only asks the agent would wake nobody."""
    ringing = [job for job in jobs.all() if job.rings and (job.is_alarm or job.owner == SNOOZE)]
    due = [(jobs.seconds_left(job) or 0, job.id) for job in ringing if job.next_run]
    due = [each for each in due if 0 < each[0] < 7 * DAY_S]
    return jobs.get(min(due)[1]) if due else None


def countdown(seconds: int) -> str:
    """Short enough for the numerals."""
    return wording.length(seconds) if seconds < DAY_S else f"{seconds // 3600} h"


def alarm_time(clock: Clock, job: Job) -> str:
    """With the weekday, unless it is within a day."""
    due = job.next_run or 0
    day = "" if due - clock.now() < DAY_S else job_wording.moment(clock, due)[:4]
    return day + wording.time_of_day(clock, due)
