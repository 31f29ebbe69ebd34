"""One run of an app or a script as a job."""

from typing import TYPE_CHECKING

from apps.runtime import records
from apps.runtime.outcomes import fault
from apps.runtime.supervisor import HEADLESS_TIMEOUT_MS
from firmware.features.schedule.job import FAILED, GIVEN_UP, OK, subject
from system import jsontext

if TYPE_CHECKING:
    from apps.runtime.run import Run
    from apps.runtime.supervisor import Supervisor
    from firmware.features.schedule.job import Job
    from firmware.features.schedule.kind import Outcome
    from firmware.features.schedule.reporter import Reporter

VM_WAIT_MS = 600_000  # As long as script_run may hold one.
_WORLDS_FAULTS = ("OSError", "PermissionError")


class Runner:
    """It runs one at a time, so that the other VM is there for the open app."""

    def __init__(self, apps: Supervisor, reporter: Reporter) -> None:
        self._apps = apps
        self._reporter = reporter
        self._run: Run | None = None

    async def perform(self, job: Job, cause: str) -> Outcome:
        caller = self._reporter.caller_of(job)
        if not caller.sees_private:  # What it prints is private.
            return FAILED, "Others read the chat that it reports to. Make it again elsewhere."
        if any(grant.startswith(("http:", "tool:http_", "tool:web_")) for grant in job.grants):
            await self._reporter.wait_for_network(job)
        if not job.task.get("source"):
            await self._apps.library.read_ahead(subject(job.task))
        if not await self._apps.wait_for_room(VM_WAIT_MS):
            return FAILED, "An app and a background script hold both VMs. Stop one of them."
        run = self._run = self._launch(job)
        run.caller, run.session_id = caller, job.session_id
        run.args = job.task.get("args", {}) | {"job": job.id, "trigger": cause}
        try:
            return _outcome(job, await run.wait())
        finally:
            self._run = None

    def forget(self, job: Job) -> None:
        if "source" in job.task:
            if self._run and self._run.job_id == job.id:
                self._run.stop()  # Or it would store its state once more.
            records.erase_state(_state_name(job))

    def _launch(self, job: Job) -> Run:
        if source := job.task.get("source"):
            run = self._apps.launch_scheduled("script", job.grants, source.encode())
            run.state_name = _state_name(job)
            return run
        name = subject(job.task)
        is_as_approved = records.digest(self._apps.library.identity(name)) == job.task.get("digest")
        return self._apps.launch_scheduled(name, job.grants if is_as_approved else [])


def _state_name(job: Job) -> str:
    return f"job.{job.id}"  # No app's name has a dot.


def _outcome(job: Job, run: Run) -> Outcome:
    if run.state == "finished":
        returned = "" if run.result is None else jsontext.dumps(run.result)
        return OK, run.log.text.strip() or returned
    if run.state == "timeout":
        return FAILED, f"It was stopped after {HEADLESS_TIMEOUT_MS // 1000} s."
    if not run.crash:
        return FAILED, "It was stopped."
    # One that has never worked, and through no fault of the world's, will not mend by itself.
    error = fault(run.crash)
    is_a_bug = "claw.ui." in error or not error.startswith(_WORLDS_FAULTS)
    is_hopeless = is_a_bug and job.runs == job.failures >= records.CRASHES_TO_SKIP - 1
    return GIVEN_UP if is_hopeless else FAILED, error
