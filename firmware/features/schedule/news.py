"""Which of a job's runs are news to its asker: the first, and each turn for better or worse."""

from typing import TYPE_CHECKING

from agent.outside import PROGRAM_OUTPUT
from firmware.delivery import BAD, GOOD
from firmware.features.schedule import wording
from firmware.features.schedule.job import FAILED, MISSED, OK
from firmware.features.schedule.kind import runs_program
from firmware.features.schedule.reporter import Report
from system import text
from system.allowance import Allowance

if TYPE_CHECKING:
    from firmware.delivery import Tone
    from firmware.features.schedule.job import Job
    from firmware.features.schedule.reporter import Reporter
    from firmware.features.schedule.scheduler import Scheduler

MAX_POSTED_BYTES = 1000
_RELAPSES, _RELAPSE_EVERY_S = 3, 3600  # A loose wire must not fill the chat.
_GOES_ON = "It keeps trying, and you will hear when it works again."
_WAY_BACK = "Ask me to turn it on again, or use Automations."


class News:
    def __init__(self, scheduler: Scheduler, reporter: Reporter) -> None:
        self._scheduler = scheduler
        self._reporter = reporter
        self._relapses = Allowance(_RELAPSES, _RELAPSE_EVERY_S, scheduler.jobs.clock.uptime_s)

    def follow(self, job: Job, detail: str) -> None:
        has_spoken, was_reported = job.id in self._reporter.spoken, job.is_reported
        self._reporter.spoken.discard(job.id)
        if has_spoken and job.result == FAILED and job.task["do"] == "agent":
            return  # Its reply has gone, and tells what it was denied.
        if job.result.startswith("disabled_"):
            self._tell(job, "was turned off", detail, BAD, _WAY_BACK)
        elif job.result == MISSED and not job.owner:  # An alarm has its card for that.
            self._tell(job, "was missed", detail, None if job.rings else BAD)
        elif job.result == FAILED and not job.repeats:
            self._tell(job, "failed", detail, BAD)
        elif job.result == FAILED and not was_reported and self._relapses.take(job.id):
            job.is_reported = True
            self._tell(job, "failed", detail, BAD, _GOES_ON)
        elif job.result == OK:
            job.is_reported = False
            is_first = job.runs == 1 or not job.repeats
            if was_reported:
                self._tell(job, "works again", "" if has_spoken else detail, GOOD)
            elif (
                is_first and not has_spoken and (job.task["do"] == "tool" or self._is_program(job))
            ):
                self._tell(job, "ran", detail, GOOD)
        if job.is_reported != was_reported:
            self._scheduler.jobs.record(job)

    def _has_other_readers(self, job: Job) -> bool:
        return not self._reporter.caller_of(job).sees_private

    def _is_program(self, job: Job) -> bool:
        return runs_program(job.task, self._scheduler.kinds)

    def _tell(self, job: Job, what: str, detail: str, tone: Tone | None, more: str = "") -> None:
        title = f"{job.title} {what}"
        said = text.clip(wording.outcome(job.task, detail), MAX_POSTED_BYTES)
        # As with a turn, others are not told what the model's service said.
        is_withheld = tone is BAD and job.task["do"] == "agent" and self._has_other_readers(job)
        message = f"{title}: {said}" if said and not is_withheld else title + "."
        report = Report(message + (more and "\n\n" + more), tone, title, said)
        if said and self._is_program(job) and (job.grants or "source" not in job.task):
            report.outside = [PROGRAM_OUTPUT]
        self._reporter.tell(job, report)
