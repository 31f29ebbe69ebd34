"""The receipt for a change to a job, made of the job as it is stored."""

from typing import TYPE_CHECKING

from agent.receipts import LATER, Receipt, quoted
from firmware.features.schedule import wording
from firmware.features.schedule.job import subject
from firmware.features.schedule.kind import kind_of
from ui.wording import length

if TYPE_CHECKING:
    from firmware.features.schedule.job import Job
    from firmware.features.schedule.scheduler import Scheduler


def of_job(scheduler: Scheduler, id: int, title: str = "") -> Receipt:
    """`title` names a job that may be gone."""
    job, about = scheduler.jobs.get(id), f"job {id}"
    if not job:
        return Receipt("Cancelled " + quoted(title), about=about)
    if not job.enabled:
        left = f", with {length(scheduler.jobs.countdown_s(job))} left" if job.is_timer else ""
        return Receipt("Paused " + quoted(job.title) + left, about=about)
    words, when = quoted(subject(job.task)), _when(scheduler, job)
    if job.rings:
        return Receipt(f"Reminder {when}: {words}", LATER, about)
    kind = kind_of(job.task, scheduler.kinds)
    return Receipt(f"Job {when}. {kind.verb if kind else job.task['do']} {words}", LATER, about)


def _when(scheduler: Scheduler, job: Job) -> str:
    """With the date, and never “today”, as it is read again on other days."""
    jobs, rule = scheduler.jobs, f"({wording.when(job.trigger)})"
    if jobs.is_waiting_for_clock(job):
        return rule + ", waiting until the device's clock is set"
    if not (job.next_run and jobs.clock.is_set):
        return rule
    moment = wording.moment(jobs.clock, job.next_run)
    return f"{rule}, next on {moment}" if job.repeats else "for " + moment
