"""When a job runs next and how it last went, as the screen words them."""

from typing import TYPE_CHECKING

from system.dates import DAY_S
from ui import theme, wording

if TYPE_CHECKING:
    from firmware.features.schedule.job import Job
    from firmware.features.schedule.jobs import Jobs
    from system.clock import Clock

SILENT = "Asks the agent, and does not ring"
_RESULTS = {
    "": ("Has not run yet", theme.MUTED),
    "ok": ("Ran", theme.SUCCESS),
    "waiting": ("Waiting", theme.ACCENT),
    "running": ("Running", theme.ACCENT),
    "failed": ("Failed", theme.DANGER),
    "interrupted": ("Interrupted", theme.WARNING),
    "skipped_busy": ("Skipped: busy", theme.WARNING),
    "skipped_missed": ("Missed", theme.WARNING),
    "disabled_crashes": ("Turned off: it kept failing", theme.DANGER),
    "disabled_file_error": ("Turned off: its app cannot be read", theme.DANGER),
}


def moment(clock: Clock, when: int) -> str:
    time, date = wording.time_of_day(clock, when), clock.local(when)[:3]
    for days, name in ((0, "today"), (1, "tomorrow"), (-1, "yesterday")):
        if date == clock.local(clock.now() + days * DAY_S)[:3]:
            return f"{name}, {time}"
    return f"{wording.when(clock, when)}, {time}"


def snoozed(clock: Clock, snooze: Job) -> str:
    due = snooze.next_run
    return "Snoozed until " + wording.time_of_day(clock, due) if due else "Snoozed"


def next_run(jobs: Jobs, job: Job, can_run: bool = True) -> str:
    if not can_run:
        return "This firmware cannot run it"
    if snoozes := [each for each in jobs.snoozes_of(job) if each.enabled]:
        return snoozed(jobs.clock, snoozes[0])
    if job.is_over and job.is_under_way:
        return "Due now"
    if not job.enabled:
        return "Finished" if job.is_over and job.result else "Off"
    if jobs.is_waiting_for_clock(job):
        return "Waiting for the clock to be set"
    if job.next_run:
        return "Next " + moment(jobs.clock, job.next_run)
    return "Counting down" if job.is_timed else "Waiting for its event"


def last_run(clock: Clock, job: Job) -> tuple[str, int]:
    """With its colour."""
    words, color = _RESULTS.get(job.result, (job.result, theme.MUTED))
    is_dated = job.last_run and clock.is_set and job.result != "skipped_missed"
    return words + (" · " + moment(clock, job.last_run or 0) if is_dated else ""), color
