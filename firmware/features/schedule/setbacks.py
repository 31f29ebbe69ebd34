"""What a job's failures do to its plan: it backs off, and in the end is given up."""

from typing import TYPE_CHECKING

from firmware.features.schedule.job import OK
from system.dates import DAY_S

if TYPE_CHECKING:
    from firmware.features.schedule.job import Job
    from firmware.features.schedule.jobs import Jobs

FREE_FAILURES = 2  # So a slip costs only its own run.
LONGEST_BACK_OFF_S = 900
GIVE_UP_AFTER_S, GIVE_UP_AFTER_FAILURES = 7 * DAY_S, 10  # Both.


def count(job: Job, result: str, jobs: Jobs) -> None:
    """Takes in a run that ended, well or badly."""
    now = jobs.clock.now()
    job.runs += 1
    job.failures = 0 if result == OK else job.failures + 1
    if not (job.failures and jobs.clock.is_set):
        job.failing_since = 0
        return
    job.failing_since = job.failing_since or now
    if job.failures > FREE_FAILURES and job.repeats and job.enabled and job.next_run:
        following = jobs.after(job, now)
        period_s = jobs.after(job, following) - following
        doubled_s = min(period_s, LONGEST_BACK_OFF_S) << min(job.failures - FREE_FAILURES, 10)
        rest_s = min(doubled_s, LONGEST_BACK_OFF_S) - period_s
        job.next_run = max(job.next_run, jobs.after(job, now + max(0, rest_s)))


def is_hopeless(job: Job, now: int) -> bool:
    has_lasted = job.failing_since and now - job.failing_since >= GIVE_UP_AFTER_S
    return bool(has_lasted) and job.failures >= GIVE_UP_AFTER_FAILURES and job.enabled
