"""What becomes of planned jobs when the clock or the time zone changes."""

from typing import TYPE_CHECKING

from firmware.features.schedule.job import GRACE_S, MISSED

if TYPE_CHECKING:
    from firmware.features.schedule.job import Job
    from firmware.features.schedule.jobs import Jobs


def follow_clock(jobs: Jobs, step_s: int) -> None:
    """A delay keeps its length, and what a clock that was far ahead used up comes back."""
    now = jobs.clock.now()
    for job in jobs.all():
        before = job.next_run, job.overtaken
        if "in_sec" in job.trigger and job.next_run:
            # After a restart the clock may be putting right what it lost while the power was off.
            if jobs.is_planned_since_boot(job) or (step_s < 0 and job.since > now):
                job.since, job.next_run = job.since + step_s, job.next_run + step_s
        elif step_s < 0:
            _take_back(job, now)
        if job.repeats and job.enabled and job.next_run:
            # A little way back, no time of day comes twice. Further back, nothing is stranded.
            slack_s = GRACE_S if "cron_expr" in job.trigger else 0
            period_s = job.trigger.get("interval_sec", 0)
            if job.next_run > max(jobs.after(job, now + slack_s), now + period_s + 1):
                job.next_run = jobs.after(job, now)
        if (job.next_run, job.overtaken) != before:
            jobs.record(job)


def follow_zone(jobs: Jobs) -> None:
    now = jobs.clock.now()
    for job in jobs.all() if jobs.clock.is_set else ():
        is_to_come = job.enabled and job.next_run and job.next_run > now
        if is_to_come and jobs.after(job, now) != job.next_run:
            job.next_run = jobs.after(job, now)
            jobs.record(job)


def _take_back(job: Job, now: int) -> None:
    """Undoes a late run in a future that has not come, unless it did more than ring too soon."""
    if not job.overtaken:
        return
    since, due, taken = job.overtaken
    is_undoable = job.result == MISSED or (job.rings and due > now)
    if is_undoable and since - GRACE_S <= now < taken - GRACE_S:
        job.overtaken = job.ringing = None
        if job.result == MISSED:
            job.misses -= 1
        job.note("", "")
        job.enabled = job.enabled or not job.repeats
        job.since, job.next_run = since, due
