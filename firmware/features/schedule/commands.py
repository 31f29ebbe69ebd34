"""The commands on the scheduler's jobs, in the words of the Automations app."""

from typing import TYPE_CHECKING

from agent.caller import OWNER
from firmware.features.schedule import wording
from firmware.features.schedule.pages import status
from system.errors import Failure
from tools_registry.commands import Command
from ui import theme

if TYPE_CHECKING:
    from firmware.features.schedule.job import Job
    from firmware.features.schedule.scheduler import Scheduler
    from system.shapes import JsonOut
    from tools_registry.request import Request


def schedule_commands(scheduler: Scheduler) -> list[Command]:
    jobs = scheduler.jobs

    def describe(job: Job) -> JsonOut:
        last_run, color = status.last_run(jobs.clock, job)
        next_run = status.next_run(jobs, job, scheduler.can_run(job))
        lines = [wording.when(job.trigger), next_run, last_run]
        facts = {"id": job.id, "title": job.title, "enabled": job.enabled}
        return facts | {"lines": lines, "failed": color == theme.DANGER}

    def named(request: Request) -> Job:
        id = request.integer("id")
        if job := jobs.get(id):
            return job
        raise Failure("not_found", f"There is no schedule {id}.")

    async def listed(request: Request) -> JsonOut:
        return {"schedules": [describe(job) for job in jobs.all()]}

    async def switch(request: Request) -> JsonOut:
        jobs.change(named(request), enabled=request.flag("enabled"))
        return {}

    async def run(request: Request) -> JsonOut:
        scheduler.run_now(named(request))
        return {}

    async def delete(request: Request) -> JsonOut:
        jobs.remove(named(request))
        return {}

    return [
        Command("schedule_list", OWNER, listed, is_passive=True),
        Command("schedule_switch", OWNER, switch),
        Command("schedule_run", OWNER, run),
        Command("schedule_delete", OWNER, delete),
    ]
