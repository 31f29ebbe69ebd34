"""schedule: the tool that makes and manages jobs."""

from typing import TYPE_CHECKING, cast

from agent.caller import AT_DEVICE, GUEST, JOB, Caller
from agent.outside import PROGRAM_OUTPUT
from agent.receipts import Receipt, quoted
from firmware.features.schedule.job import MAX_NAME_BYTES, MAX_TASK_BYTES, ORIGIN, caller_for
from firmware.features.schedule.kind import kind_of, runs_program
from firmware.features.schedule.trigger import YEAR_S
from system import jsontext, text
from tools_registry import schema
from tools_registry.tool import READ, WRITE, Action, Group, Tool, ToolError, require

if TYPE_CHECKING:
    from agent.turn import Turn
    from firmware.features.schedule.intake import Intake
    from firmware.features.schedule.job import Job, JobChanges, JobTask
    from firmware.features.schedule.kind import JobKind
    from firmware.features.schedule.risk import JobAction
    from system.shapes import JsonIn, JsonOut

LISTED_JOBS = 16


def group(intake: Intake) -> Group:
    kinds, calls = intake.scheduler.kinds, _ScheduleCalls(intake, AT_DEVICE)
    description = (
        "Reminders and jobs. add takes kind with its one field, and do with its field. To remind "
        "the user: do remind, with prompt. Times are local. A timer is a remind with in_sec and "
        "name; extend adds in_sec to it. Other actions take id, or a timer's or alarm's name."
    )
    tool = Tool("schedule", description, _parameters(kinds), calls.assess, calls.run)
    # Events, and running or resuming a job, would tell of the owner's jobs.
    for_guests = schema.narrowed(
        tool.parameters,
        "in_sec at cron_expr interval_sec prompt tool args allow name id",
        action=schema.choice("add", "list", "get", "remove"),
        kind=schema.choice("once", "cron", "interval"),
        do=schema.choice("agent", "remind", "tool"),
    )
    calls = _ScheduleCalls(intake, Caller(GUEST, ORIGIN))
    tools = [tool.open_to_guests("", for_guests, calls.assess, calls.run)]
    tools += [tool for kind in kinds for tool in kind.tools()]
    return Group("schedule", "timers, alarms, reminders, repeating jobs", tools)


def _parameters(kinds: list[JobKind]) -> JsonIn:
    args = {"type": "object", "description": "The tool's or script's arguments"}
    call = schema.record("tool", tool=schema.string(), args=args)
    parameters = schema.record(
        "action",
        action=schema.choice("add", "list", "get", "pause", "resume", "extend", "run", "remove"),
        kind=schema.choice("once", "cron", "interval", "on_event"),
        in_sec=schema.integer(0, YEAR_S, "once: seconds from now"),
        at=schema.string("once: YYYY-MM-DD HH:MM, or HH:MM for the next such time"),
        cron_expr=schema.string("cron: minute hour day month weekday"),
        interval_sec=schema.integer(0, YEAR_S),
        trigger_event=schema.string("on_event: such as wifi_connected, battery_low, shake"),
        do=schema.choice(*[kind.name for kind in kinds]),
        prompt=schema.string("remind: the words to show. agent (the default): your task then"),
        args=args,
        event_type=schema.string("emit: a name that on_event jobs can wait for"),
        allow={"type": "array", "items": call, "description": "An example of each risky call"},
        name=schema.string(),
        id=schema.integer(0, 2**30 - 1, "A job's. list: start after it"),
    )
    for kind in kinds:
        parameters["properties"] = kind.parameters() | parameters["properties"]
    return parameters


class _ScheduleCalls:
    def __init__(self, intake: Intake, asker: Caller) -> None:
        self._asker = asker  # A job may call only what such a caller may.
        self._intake = intake
        self._scheduler = intake.scheduler

    def assess(self, arguments: JsonIn) -> Action:
        from firmware.features.schedule import risk

        action, jobs, kinds = arguments["action"], self._scheduler.jobs, self._scheduler.kinds
        id = self._id(arguments)
        job = jobs.get(id)
        title = job.title if job else ""

        def receipt(result: JsonIn) -> Receipt:
            if "started" in result:
                return Receipt("Started the job " + quoted(title))
            return self._intake.receipt(result.get("id") or result["removed"], title)

        if action == "add":
            trigger, task = jobs.checked(arguments), _task(arguments, kinds)
            calls = risk.later_calls(task, arguments, self._intake, self._asker)
            return risk.JobAction("Schedule", trigger, task, calls, kinds, receipt)
        if action != "list" and not id:
            require(arguments, "id")
        if action == "extend" and not arguments.get("in_sec"):
            raise ToolError("bad_arguments: extend needs in_sec, the seconds to add.")
        if action in ("list", "get"):
            return Action(READ, "Read the schedules")
        if job and action == "extend" and not (job.is_timer or (job.rings and not job.grants)):
            raise ToolError(
                "not_a_timer: only a timer takes more time. Remove it, and add it anew."
            )
        if job and action in ("run", "resume"):  # Its grants were for its own times, and no others.
            kind, task, calls = kind_of(job.task, kinds), job.task, risk.held(job.grants)
            if kind and kind.runs_program and action == "resume":
                task = kind.renewed(task)
                calls = risk.later_calls(task, {"permissions": job.grants}, self._intake, AT_DEVICE)
            elif task["do"] == "emit":
                calls |= risk.later_calls(task, {}, self._intake, self._asker)
            verb = "Run now" if action == "run" else "Resume"
            return risk.JobAction(verb, job.trigger, task, calls, kinds, receipt)
        return Action(WRITE, f"Job {id}: {action}", action, receipt=receipt)

    async def run(self, arguments: JsonIn, turn: Turn) -> JsonOut:
        intake, jobs = self._intake, self._scheduler.jobs
        action, id = arguments["action"], self._id(arguments)
        if action == "add":
            return intake.describe(await self._add(arguments, turn))
        if action == "list":
            found = [job for job in intake.visible(turn) if job.id > id]
            listing = {"jobs": [intake.describe(job) for job in found[:LISTED_JOBS]]}
            more = {"more_after_id": found[LISTED_JOBS - 1].id} if found[LISTED_JOBS:] else {}
            return listing | more | {"now": jobs.clock.iso() if jobs.clock.is_set else None}
        job = jobs.get(id)
        if not job or job not in intake.visible(turn):
            raise ToolError(f"not_found: there is no job {id}. Use action list.")
        if action == "remove":
            jobs.remove(job)
            return {"removed": id}
        if action in ("run", "resume", "extend"):
            intake.source(turn)  # It refuses a job.
        if action == "run":
            self._scheduler.run_now(job)
            return {"started": id, "next": "Action get shows how it went."}
        if action == "resume":
            self._resume(job, cast("JobAction", turn.allowed))
        elif action == "extend":
            jobs.extend(job, arguments["in_sec"])
        elif action == "pause" and job.enabled:
            jobs.change(job, enabled=False)
        elif job.detail and job.grants and runs_program(job.task, self._scheduler.kinds):
            turn.outside.note(PROGRAM_OUTPUT)
        return intake.describe(job) | job.task | {"grants": job.grants, "last_detail": job.detail}

    def _id(self, arguments: JsonIn) -> int:
        """As given, or that of the one timer or alarm with this name, or else with a part of it."""
        id: int = arguments.get("id", 0)
        name = text.lower(arguments.get("name", "").strip())
        if id or not name or arguments["action"] in ("add", "list") or self._asker.role == GUEST:
            return id
        jobs = self._scheduler.jobs.all()
        known = [job for job in jobs if job.is_timer or job.is_alarm or job.ringing]
        found = [job for job in known if name == text.lower(job.title)]
        found = found or [job for job in known if name in text.lower(job.title)]
        if len(found) != 1:
            problem = "ambiguous: more than one" if found else "not_found: no"
            raise ToolError(f"{problem} timer or alarm has that name. Use action list, then id.")
        return found[0].id

    async def _add(self, arguments: JsonIn, turn: Turn) -> Job:
        allowed = cast("JobAction", turn.allowed)
        task, calls = allowed.task, allowed.calls
        is_plain = not (turn.is_detached or arguments.get("do") or arguments.get("allow"))
        is_once = self._scheduler.jobs.checked(arguments)["kind"] == "once"
        if task["do"] == "agent" and is_plain and is_once:
            task["ring"] = True  # The model has not said what it is, so it may be a reminder.
        grants = sorted(calls)
        reads = [call.text or "" for call in calls.values() if call.source]
        if task["do"] == "agent" and any(reads):
            task["reads"] = reads
        # The owner's own small writes need no grant, unless they may follow outside text.
        if turn.caller.role != GUEST and not reads:
            grants = [grant for grant in grants if calls[grant].risk != WRITE]
        name = text.one_line(arguments.get("name", ""), MAX_NAME_BYTES)
        source = self._intake.source(turn, grants)
        if kind := kind_of(task, self._scheduler.kinds):
            await kind.vet(task)
        return self._scheduler.jobs.add(arguments, task, name=name, **source)

    def _resume(self, job: Job, allowed: JobAction) -> None:
        """It ends a back-off too, and renews the permissions of an app that has changed."""
        changes: JobChanges = {"enabled": True} if job.failures or not job.enabled else {}
        if runs_program(job.task, self._scheduler.kinds):
            changes["task"] = allowed.task
            changes["caller"] = caller_for(JOB, sorted(allowed.calls), job.caller.person_id)
        if changes:
            self._scheduler.jobs.change(job, **changes)


def _task(arguments: JsonIn, kinds: list[JobKind]) -> JobTask:
    named = [kind for kind in kinds if kind.name == arguments.get("do")]
    implied = [kind for kind in kinds if any(arguments.get(each) for each in kind.parameters())]
    kind = (named + implied + kinds)[0]
    task = kind.task(arguments)
    if kind.name == "tool" or (kind.runs_program and arguments.get("args")):
        task["args"] = arguments.get("args", {})
    sized = {key: value for key, value in task.items() if key != "source"}  # Its kind bounds that.
    if len(jsontext.dumps(sized).encode()) > MAX_TASK_BYTES:
        raise ToolError(f"too_large: a job's prompt or args hold at most {MAX_TASK_BYTES} bytes.")
    return task
