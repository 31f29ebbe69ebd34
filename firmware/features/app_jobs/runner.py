"""One run of an app as a job, with no screen."""

from typing import TYPE_CHECKING

from firmware.features.schedule.job import FAILED, OK, subject
from system.errors import Failure

if TYPE_CHECKING:
    from agent.agent import Agent
    from apps.runtime.supervisor import Supervisor
    from firmware.features.schedule.job import Job
    from firmware.features.schedule.kind import Outcome
    from firmware.features.schedule.reporter import Reporter

APP = "app"  # The kind's name and its field, and the owner of app_schedule's jobs.
_REFUSALS = {"busy": "skipped_busy", "skipped": "disabled_crashes"}


class AppRunner:
    def __init__(self, apps: Supervisor, agent: Agent, reporter: Reporter) -> None:
        self._apps = apps
        self._agent = agent
        self._reporter = reporter

    def check(self, name: str) -> str:
        if not self._apps.library.exists(name):
            raise Failure("not_found", "there is no such app. app_list gives their names.")
        return name

    def obstacle(self, job: Job) -> str:
        """An app may stay on the screen for days, so only a job with no next run waits for one."""
        if self._agent.turns:
            return "The agent is working."
        return "Another app is running." if self._apps.current and not job.repeats else ""

    async def perform(self, job: Job, cause: str) -> Outcome:
        if not self._reporter.caller_of(job).sees_private:  # What an app prints is private.
            return FAILED, "Others read the chat that it reports to. Make it again elsewhere."
        return await self._reporter.tell_if_new(job, *await self._run(subject(job.task)))

    async def _run(self, name: str) -> Outcome:
        if self._apps.current:
            return "skipped_busy", "Another app was running."
        if self._agent.turns:
            return "skipped_busy", "The agent was working."
        try:
            run = self._apps.launch_headless(name)
        except Failure as error:
            return _REFUSALS.get(error.code, "disabled_file_error"), error.message
        await run.wait()
        if run.state == "finished":
            return OK, run.log.text.strip()
        result = "disabled_crashes" if self._apps.is_skipped(name) else FAILED
        return result, run.crash["error"] if run.crash else f"It ended early ({run.state})."
