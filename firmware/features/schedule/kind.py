"""A kind of job. Another feature gives the scheduler one with `Scheduler.add_kind`."""

from typing import TYPE_CHECKING, Awaitable, Callable

if TYPE_CHECKING:
    from firmware.features.schedule.job import Job, JobTask
    from tools_registry.tool import Tool

    Outcome = tuple[str, str]  # A run's result, and a detail.


class JobKind:
    """One thing that a job can do. A task has `name` as its `do`, and its subject in `field`.

    `perform` gets the job and a word on why it runs. `check` gives a subject's stored form, or
    raises Failure. `tool` manages such jobs, and joins the schedule tool in its group.

    With `obstacle`, its jobs run one at a time, and each waits for as long as that gives a reason.
    """

    def __init__(
        self,
        name: str,
        field: str,
        verb: str,
        perform: Callable[[Job, str], Awaitable[Outcome]],
        check: Callable[[str], str] = str,
        tool: Tool | None = None,
        obstacle: Callable[[Job], str] | None = None,
    ) -> None:
        self.name = name
        self.field = field
        self.verb = verb  # What a person reads before the subject.
        self.perform = perform
        self.check = check
        self.tool = tool
        self.obstacle = obstacle


def kind_of(task: JobTask, kinds: list[JobKind]) -> JobKind | None:
    """None if this firmware lacks the feature that gives it."""
    return next((kind for kind in kinds if kind.name == task["do"]), None)


def makes_jobs(tool: str, kinds: list[JobKind]) -> bool:
    return tool == "schedule" or any(kind.tool and kind.tool.name == tool for kind in kinds)
