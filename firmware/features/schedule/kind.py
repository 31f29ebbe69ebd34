"""A kind of job. Another feature gives the scheduler one with `Scheduler.add_kind`."""

from typing import TYPE_CHECKING, Awaitable, Callable, cast

from system.errors import Failure

if TYPE_CHECKING:
    from firmware.features.schedule.job import Job, JobTask
    from system.shapes import JsonIn
    from tools_registry.tool import Tool

    Outcome = tuple[str, str]  # A run's result, and a detail.


class JobKind:
    """One thing that a job can do. A task has `name` as its `do`, and its subject in `field`.

    `perform` gets the job and a word on why it runs. `check` gives a subject's stored form, or
    raises Failure. With `obstacle`, its jobs run one at a time, and each waits for as long as that
    gives a reason. A kind that runs a program overrides the methods.
    """

    runs_program = False

    def __init__(
        self,
        name: str,
        field: str,
        verb: str,
        perform: Callable[[Job, str], Awaitable[Outcome]],
        check: Callable[[str], str] = str,
        obstacle: Callable[[Job], str] | None = None,
    ) -> None:
        self.name = name
        self.field = field
        self.verb = verb  # What a person reads before the subject.
        self.perform = perform
        self.obstacle = obstacle
        self.line = name if obstacle else ""  # Jobs with the same one take turns.
        self._check = check

    def parameters(self) -> JsonIn:
        """What it adds to the schedule tool's. A call that fills one of them implies this kind."""
        return {self.field: {"type": "string"}}

    def tools(self) -> list[Tool]:
        """Those that manage such jobs, and join the schedule tool in its group."""
        return []

    def task(self, arguments: JsonIn) -> JobTask:
        subject = arguments.get(self.field, "").strip()
        if not subject:
            raise Failure("bad_arguments", f"do {self.name} needs {self.field}. Call it again.")
        return cast("JobTask", {"do": self.name, self.field: self._check(subject)})

    def renewed(self, task: JobTask) -> JobTask:
        """The task as it would be made now."""
        return task

    def permissions(self, task: JobTask, named: list[str]) -> dict[str, str]:
        """All that a program is to be allowed, each with its wording. Refuses a barred one."""
        return {}

    async def vet(self, task: JobTask) -> None:
        """Refuses a program that could never run."""


def kind_of(task: JobTask, kinds: list[JobKind]) -> JobKind | None:
    """None if this firmware lacks the feature that gives it."""
    return next((kind for kind in kinds if kind.name == task["do"]), None)


def runs_program(task: JobTask, kinds: list[JobKind]) -> bool:
    return any(kind.runs_program and kind.name == task["do"] for kind in kinds)


def makes_jobs(tool: str, kinds: list[JobKind]) -> bool:
    return tool == "schedule" or any(each.name == tool for kind in kinds for each in kind.tools())
