"""Scripts in the background. There are more places for them than VMs, so some may wait."""

import asyncio
from typing import TYPE_CHECKING, Callable

from apps.runtime.outcomes import fault, returned
from apps.runtime.output import Output
from apps.runtime.supervisor import Background
from system import text
from system.errors import Failure

if TYPE_CHECKING:
    from apps.runtime.run import Run
    from apps.runtime.supervisor import Supervisor
    from firmware.features.scripts.request import ScriptRequest
    from system.shapes import JsonIn

SLOTS = 4
MAX_TITLE_BYTES = 20


class ScriptJob:
    """A script in the background, which may wait for a VM."""

    def __init__(self, id: int, request: ScriptRequest, options: JsonIn) -> None:
        self.id = id
        self.person_id = request.caller.person_id  # Of the paired person who started it.
        self.name: str = options.get("name", "")
        self.exclusive: str = options.get("exclusive", "")
        self.permissions = request.permissions
        self.run: Run | None = None
        self.is_queued = True
        self._request = request
        self._log = Output()
        self._restarts = 0

    @property
    def status(self) -> str:
        if not self.run:
            return "queued" if self.is_queued else "stopped"
        return "running" if self.run.is_live else self.run.state

    @property
    def is_live(self) -> bool:
        return self.status in ("queued", "running")

    def begin(self, apps: Supervisor) -> None:
        self.run = self._request.launch(apps, self.name or "job")
        self.run.log, self.is_queued = self._log, False

    def stop(self) -> None:
        self.is_queued = False
        if self.run:
            self.run.stop()

    def requeue(self) -> None:
        self.stop()
        self.run, self.is_queued = None, True
        self._restarts += 1

    def describe(self) -> dict[str, object]:
        described: dict[str, object] = {"job_id": self.id, "name": self.name, "status": self.status}
        return described | {"restarts": self._restarts} if self._restarts else described

    def report(self, since_seq: int) -> dict[str, object]:
        """`stdout_truncated` says that the ring log has lost some of what was asked for."""
        output, seq = self._log.since(since_seq)
        is_cut = seq - since_seq > len(output.encode())
        report = self.describe() | {"output": output, "log_seq": seq, "stdout_truncated": is_cut}
        if self.run and self.run.crash:
            report["error"] = fault(self.run.crash)
        return report | returned(self.run) if self.run else report


class ScriptJobs(Background):
    """The latest jobs, and the queue that they form."""

    def __init__(self, apps: Supervisor) -> None:
        self.kept: list[ScriptJob] = []  # Oldest first.
        self._apps = apps
        self._last_id = 0

    def start(self, request: ScriptRequest, options: JsonIn) -> ScriptJob:
        new = ScriptJob(self._last_id + 1, request, options)
        holders = [job for job in self.kept if job.is_live and _clash(job, new)]
        if holders and not options.get("replace"):
            advice = f"job {holders[0].id} holds that name or group. Stop it, or set replace."
            raise Failure("job_clash", advice)
        for job in holders:
            job.stop()
        if len(self.kept) == SLOTS:
            ended = [job for job in self.kept if not job.is_live]
            if not ended:
                raise Failure("busy", f"all {SLOTS} job slots are taken. Stop a job first.")
            self.kept.remove(ended[0])
        # One that replaces another takes its VM. Any other goes to the back of the queue.
        if self._apps.free_slots and (holders or not any(job.is_queued for job in self.kept)):
            new.begin(self._apps)
        self._last_id = new.id
        self.kept.append(new)
        return new

    def get(self, id: int) -> ScriptJob:
        for job in self.kept:
            if job.id == id:
                return job
        raise Failure("no_such_job", f"only the last {SLOTS} jobs are kept. List them.")

    def stop_those_of(self, person_id: int) -> None:
        for job in self.kept:
            if job.person_id == person_id:
                job.stop()

    def _running(self) -> list[ScriptJob]:
        return [job for job in self.kept if job.status == "running"]

    def holders(self) -> list[tuple[str, Callable[[], None]]]:
        return [
            (text.clip(job.name, MAX_TITLE_BYTES) or f"job {job.id}", job.stop)
            for job in self._running()
        ]

    def make_room(self) -> None:
        """A job without permissions can only print, so it does no harm to start it over."""
        harmless = [job for job in self._running() if not job.permissions]
        if harmless and not self._apps.free_slots:
            harmless[-1].requeue()

    def on_vm_freed(self) -> None:
        if self.kept:  # Later, since whoever freed the VM may be about to use it.
            asyncio.create_task(self._begin_queued())

    async def _begin_queued(self) -> None:
        for job in self.kept:
            if job.is_queued and self._apps.free_slots:
                job.begin(self._apps)


def _clash(one: ScriptJob, other: ScriptJob) -> bool:
    return one.name == other.name != "" or one.exclusive == other.exclusive != ""
