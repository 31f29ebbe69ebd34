"""The risk of a job. A person approves, now, each risky call of its later runs."""

from typing import TYPE_CHECKING

from firmware.features.schedule import wording
from firmware.features.schedule.job import subject
from firmware.features.schedule.kind import makes_jobs
from firmware.features.schedule.trigger import YEAR_S
from system import text
from tools_registry.approvals import grant_for
from tools_registry.tool import DESTRUCTIVE, READ, SENSITIVE, WRITE, Action, ToolError

if TYPE_CHECKING:
    from agent.caller import Caller
    from firmware.features.schedule.job import JobTask, JobTrigger
    from firmware.features.schedule.kind import JobKind
    from firmware.features.schedule.scheduler import Scheduler
    from system.shapes import JsonIn
    from tools_registry.registry import Registry
    from tools_registry.tool import Wording

MAX_ALLOWED_CALLS = 8
UNASKED_PERIOD_S = 60  # Calling the model more often than this costs enough to ask first.


def later_calls(
    task: JobTask, allowed: list[JsonIn], scheduler: Scheduler, registry: Registry, asker: Caller
) -> dict[str, Action]:
    """What the job would do besides reading, by the grant that allows each."""
    if task["do"] == "emit":
        return {
            grant: Action(DESTRUCTIVE, f"{grant}, through job {job.id}", receipt="")
            for job in scheduler.jobs.set_off_by(task["event_type"])
            for grant in job.grants
        }
    calls = {"tool": [dict(task)], "agent": allowed}.get(task["do"], [])
    if len(calls) > MAX_ALLOWED_CALLS:
        raise ToolError(f"too_large: allow holds at most {MAX_ALLOWED_CALLS} calls.")
    actions: dict[str, Action] = {}
    for call in calls:
        if makes_jobs(call["tool"], scheduler.kinds):
            raise ToolError("denied: a scheduled job cannot make or start jobs.")
        action = registry.assess(call["tool"], call.get("args", {}), asker)
        if action.risk != READ:
            grant = grant_for(call["tool"], action)
            more = f" (and any other “{grant}”)" if task["do"] == "agent" else ""
            if grant in actions:  # Such as two pages of one site.
                action.text = f"{actions[grant].text} {action.text}"
            action.summary += more
            actions[grant] = action
    return actions


def assess(
    verb: str,
    trigger: JobTrigger,
    task: JobTask,
    calls: dict[str, Action],
    kinds: list[JobKind],
    receipt: Wording,
) -> Action:
    summary = f"{verb}: {wording.when(trigger)}. {text.one_line(wording.what(task, kinds), 400)}"
    if calls:
        listed = "".join(f"\n• {calls[grant].summary}" for grant in sorted(calls))
        summary += "\nWithout asking again, it may:" + listed
    scope = "allow " + ", ".join(sorted(calls)) if calls else "add"
    risk, asks_model = WRITE, task["do"] == "agent"
    if any(call.risk != WRITE for call in calls.values()):
        risk = DESTRUCTIVE
    elif asks_model and trigger.get("interval_sec", YEAR_S) < UNASKED_PERIOD_S:
        risk, summary, scope = SENSITIVE, summary + "\nEach run calls the model.", scope + " often"
    stored = "\n".join([subject(task)] + [call.text for call in calls.values() if call.text])
    return Action(risk, summary, scope, stored, steers=task["do"] != "remind", receipt=receipt)
