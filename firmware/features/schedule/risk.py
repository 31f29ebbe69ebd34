"""The risk of a job. A person approves, now, each risky call of its later runs."""

from typing import TYPE_CHECKING

from firmware.features.schedule import wording
from firmware.features.schedule.job import subject
from firmware.features.schedule.kind import kind_of, makes_jobs
from firmware.features.schedule.trigger import YEAR_S
from system import text
from tools_registry.approvals import grant_for
from tools_registry.grants import TOOL
from tools_registry.tool import DESTRUCTIVE, READ, SENSITIVE, WRITE, Action, ToolError

if TYPE_CHECKING:
    from agent.caller import Caller
    from firmware.features.schedule.intake import Intake
    from firmware.features.schedule.job import JobTask, JobTrigger
    from firmware.features.schedule.kind import JobKind
    from system.shapes import JsonIn
    from tools_registry.tool import Wording

MAX_ALLOWED_CALLS = 16
UNASKED_PERIOD_S = 60  # Calling the model more often than this costs enough to ask first.


class JobAction(Action):
    """The setting of a job. The job gets this `task` and these `calls`, which a person saw."""

    def __init__(
        self,
        verb: str,
        trigger: JobTrigger,
        task: JobTask,
        calls: dict[str, Action],
        kinds: list[JobKind],
        receipt: Wording,
    ) -> None:
        what = text.one_line(wording.what(task, kinds), 400)
        summary = f"{verb}: {wording.when(trigger)}. {what}"
        if calls:
            listed = "".join(f"\n• {calls[grant].summary}" for grant in sorted(calls))
            summary += "\nWithout asking again, it may:" + listed
        scope = "allow " + ", ".join(sorted(calls)) if calls else "add"
        risk, asks_model = WRITE, task["do"] == "agent"
        if any(call.risk != WRITE for call in calls.values()):
            risk = DESTRUCTIVE
        elif asks_model and trigger.get("interval_sec", YEAR_S) < UNASKED_PERIOD_S:
            risk, scope = SENSITIVE, scope + " often"
            summary += "\nEach run calls the model."
        stored = [task.get("source") or subject(task)] + [
            call.text or "" for call in calls.values()
        ]
        words = "\n".join([each for each in stored if each])
        super().__init__(
            risk, summary, scope, words, steers=task["do"] != "remind", receipt=receipt
        )
        self.task = task
        self.calls = calls


def later_calls(
    task: JobTask, arguments: JsonIn, intake: Intake, asker: Caller
) -> dict[str, Action]:
    """What the job would do besides reading, by the grant that allows each."""
    if task["do"] == "emit":
        return {
            grant: _granted(f"{grant}, through job {job.id}")
            for job in intake.jobs.set_off_by(task["event_type"])
            for grant in job.grants
        }
    kind = kind_of(task, intake.scheduler.kinds)
    allowed, named = arguments.get("allow", []), arguments.get("permissions", [])
    if len(allowed) + len(named) > MAX_ALLOWED_CALLS:
        raise ToolError(f"too_large: a job is allowed at most {MAX_ALLOWED_CALLS} things.")
    if kind and kind.runs_program:
        calls = _assessed(allowed, intake, asker)
        wishes = kind.permissions(task, named + [TOOL + grant for grant in calls])
        return {each: _granted(wish[0].upper() + wish[1:]) for each, wish in wishes.items()}
    if named:
        raise ToolError("bad_arguments: permissions are for a script. List calls in allow.")
    calls = _assessed({"tool": [dict(task)], "agent": allowed}.get(task["do"], []), intake, asker)
    for grant, action in calls.items() if task["do"] == "agent" else ():
        action.summary += f" (and any other “{grant}”)"
    return {grant: action for grant, action in calls.items() if action.risk != READ}


def held(grants: list[str]) -> dict[str, Action]:
    """The calls of a job that has these already."""
    return {grant: _granted(grant) for grant in grants}


def _assessed(calls: list[JsonIn], intake: Intake, asker: Caller) -> dict[str, Action]:
    actions: dict[str, Action] = {}
    for call in calls:
        if makes_jobs(call["tool"], intake.scheduler.kinds):
            raise ToolError("denied: a scheduled job cannot make or start jobs.")
        action = intake.registry.assess(call["tool"], call.get("args", {}), asker)
        grant = grant_for(call["tool"], action)
        earlier = actions.get(grant)
        if earlier and earlier.risk != READ:  # Such as two pages of one site.
            if action.risk == READ:
                continue
            action.text = f"{earlier.text} {action.text}"
            action.summary = f"{earlier.summary}\n• {action.summary}"
        actions[grant] = action
    return actions


def _granted(summary: str) -> Action:
    return Action(DESTRUCTIVE, summary, receipt="")
