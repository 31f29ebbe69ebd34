"""The commands on the scheduler's jobs, in the words of the Automations app."""

from typing import TYPE_CHECKING

from agent.caller import JOB, OWNER
from firmware.features.schedule import wording
from firmware.features.schedule.cron import weekly
from firmware.features.schedule.job import (
    MAX_DETAIL_BYTES,
    MAX_NAME_BYTES,
    MAX_TASK_BYTES,
    caller_for,
)
from firmware.features.schedule.pages import status
from system import text
from system.errors import Failure
from tools_registry.commands import Command
from ui import activity, theme

if TYPE_CHECKING:
    from firmware.features.schedule.job import Job
    from firmware.features.schedule.scheduler import Scheduler
    from system.shapes import JsonOut
    from tools_registry.request import Request


def schedule_commands(scheduler: Scheduler) -> list[Command]:
    jobs = scheduler.jobs

    def output_of(job: Job) -> str:
        return wording.outcome(job.task, job.output or job.detail)

    def describe(job: Job) -> JsonOut:
        last_run, color = status.last_run(jobs.clock, job)
        next_run = status.next_run(jobs, job, scheduler.can_run(job))
        lines = [wording.when(job.trigger), next_run, last_run]
        facts = {"id": job.id, "title": job.title, "enabled": job.enabled}
        detail = job.detail
        if job.task["do"] == "agent" and job.output:
            detail = activity.plain(job.output)
        elif job.task["do"] == "tool":
            detail = text.one_line(output_of(job).replace("\n", "; "), MAX_DETAIL_BYTES)
        return facts | {
            "lines": lines,
            "failed": color == theme.DANGER,
            "under_way": job.is_under_way,
            "detail": detail,
        }

    def named(request: Request) -> Job:
        id = request.integer("id")
        if job := jobs.get(id):
            return job
        raise Failure("not_found", f"There is no schedule {id}.")

    async def listed(request: Request) -> JsonOut:
        return {"schedules": [describe(job) for job in jobs.all()]}

    async def get(request: Request) -> JsonOut:
        job = named(request)
        when: JsonOut = job.trigger
        if "at" in job.trigger and job.next_run:
            when = {"at": jobs.clock.iso(job.next_run)[:16]}
        more = {
            "name": job.name,
            "when": when,
            "weekly": weekly(job.trigger["cron_expr"]) if "cron_expr" in job.trigger else None,
            "do": job.task["do"],
            "prompt": job.task.get("prompt"),
            "what": wording.what(job.task, scheduler.kinds),
            "grants": job.grants,
            "output": output_of(job),
        }
        return {"schedule": dict(describe(job), **more)}

    async def save(request: Request) -> JsonOut:
        """A new job reminds or asks the agent, and is allowed nothing risky."""
        name = text.one_line(request.text("name", ""), MAX_NAME_BYTES)
        when = request.record("when")
        if request.has("id"):
            job = named(request)
            task = job.task.copy()
            if "prompt" in task:
                task["prompt"] = _prompt(request)
            jobs.change(job, when or None, task=task, name=name)
        else:
            task = {"do": request.choice("do", ("remind", "agent")), "prompt": _prompt(request)}
            caller = caller_for(JOB, [], request.caller.person_id)
            job = jobs.add(when, task, name=name, caller=caller)
        return {"id": job.id}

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
        Command("schedule_get", OWNER, get, is_passive=True),
        Command("schedule_save", OWNER, save),
        Command("schedule_switch", OWNER, switch),
        Command("schedule_run", OWNER, run),
        Command("schedule_delete", OWNER, delete),
    ]


def _prompt(request: Request) -> str:
    prompt = request.text("prompt").strip()
    if not 0 < len(prompt.encode()) <= MAX_TASK_BYTES:
        raise Failure("bad_request", f"Write what it should say, in up to {MAX_TASK_BYTES} bytes.")
    return prompt
