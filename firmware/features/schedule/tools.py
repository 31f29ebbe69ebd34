"""schedule: makes and manages jobs. A person approves, now, each risky call of a later run."""

from typing import TYPE_CHECKING, Any, Callable

from agent.caller import GUEST
from firmware.features.schedule import reminder_claims as promises
from firmware.features.schedule import wording
from firmware.features.schedule.job import MAX_NAME_BYTES
from firmware.features.schedule.jobs import EVENTS
from firmware.features.schedule.trigger import YEAR_S
from system import jsontext, text
from system.errors import Failure
from tools_registry import schema
from tools_registry.approvals import grant_for
from tools_registry.tool import (
    DESTRUCTIVE,
    READ,
    SENSITIVE,
    WRITE,
    Action,
    Tool,
    ToolError,
    require,
)

if TYPE_CHECKING:
    from agent.turn import Turn
    from apps.runtime.library import Library
    from firmware.features.schedule.job import Job
    from firmware.features.schedule.scheduler import Scheduler
    from memory.conversations import Conversations
    from system.clock import Clock
    from system.shapes import JsonIn, JsonOut
    from tools_registry.registry import Registry

ORIGIN = "schedule"  # Of a job's turn.
MAX_TASK_BYTES = 4096
MAX_ALLOWED_CALLS = 8
LISTED_JOBS = 16
UNASKED_PERIOD_S = 60  # Calling the model more often than this costs enough to ask first.
_FIELD_OF = {
    "agent": "prompt",
    "remind": "prompt",
    "tool": "tool",
    "app": "app",
    "emit": "event_type",
}
_WAITING = "The clock is not set, so this waits until it is. Tell the user."


class JobIntake:
    """What both tools need to take a job in, and to tell of one."""

    def __init__(
        self,
        scheduler: Scheduler,
        clock: Clock,
        registry: Registry,
        library: Library,
        conversations: Conversations,
        address_of: Callable[[int], str | None],
        sender_at: Callable[[str], str | None],
    ) -> None:
        self.scheduler = scheduler
        self.jobs = scheduler.jobs
        self.clock = clock
        self.registry = registry
        self._library = library
        self._conversations = conversations
        self._address_of = address_of
        self._sender_at = sender_at

    def source(self, turn: Turn) -> dict[str, Any]:
        """Who makes a new job, and where its results go."""
        if turn.origin == ORIGIN:
            raise ToolError("denied: a scheduled job cannot make or start jobs. Do the task.")
        address = self._address(turn)
        return {
            "session_id": turn.session_id
            if not turn.is_detached
            else self._conversations.current_id,
            "address": address,
            "sender": self._sender_at(address) or "",  # Several people may share a chat.
            "is_guest": turn.caller.role == GUEST,
        }

    def visible(self, turn: Turn) -> list[Job]:
        """A chat on a chat service knows only of its own jobs."""
        address = self._address(turn)
        return [job for job in self.jobs.all() if address in ("", job.address)]

    def check_app(self, name: str) -> None:
        if not self._library.exists(name):
            raise ToolError("not_found: there is no such app. app_list gives their names.")

    def describe(self, job: Job) -> dict[str, Any]:
        next_run = job.next_run if job.enabled and self.clock.is_set else None
        known = {"id": job.id, "name": job.title, "do": job.task["do"], "enabled": job.enabled}
        known |= {"next_run": next_run and self.clock.iso(next_run)} | job.trigger
        if self.jobs.is_waiting_for_clock(job):
            known["waiting"] = _WAITING
        if job.result:
            known |= {"last_run": job.last_run and self.clock.iso(job.last_run)}
            known |= {"last_result": job.result, "runs": job.runs, "misses": job.misses}
        return known

    def _address(self, turn: Turn) -> str:
        return (self._address_of(turn.session_id) if not turn.is_detached else None) or ""


def tool(desk: JobIntake) -> Tool:
    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        return explained(_perform, desk, arguments, turn)  # type: ignore[no-any-return]

    args = {"type": "object", "description": "The tool's arguments"}
    call = schema.record("tool", tool=schema.string(), args=args)
    return Tool(
        "schedule",
        "Reminders and jobs. add takes kind with its one field, and do with its field. To remind "
        "the user: do remind, with prompt. Times are local.",
        schema.record(
            "action",
            action=schema.choice("add", "list", "get", "pause", "resume", "run", "remove"),
            kind=schema.choice("once", "cron", "interval", "on_event"),
            in_sec=schema.integer(0, YEAR_S, "once: seconds from now"),
            at=schema.string("once: YYYY-MM-DD HH:MM, or HH:MM for the next such time"),
            cron_expr=schema.string("cron: minute hour day month weekday"),
            interval_sec=schema.integer(0, YEAR_S),
            trigger_event=schema.string("on_event: such as wifi_connected, battery_low, shake"),
            do=schema.choice("agent", "remind", "tool", "app", "emit"),
            prompt=schema.string("remind: the words to show. agent (the default): your task then"),
            tool=schema.string(),
            args=args,
            app=schema.string(),
            event_type=schema.string("emit: a name that on_event jobs can wait for"),
            allow={"type": "array", "items": call, "description": "agent: its risky calls"},
            name=schema.string(),
            id=schema.integer(0, 2**30 - 1, "A job's. list: start after it"),
        ),
        lambda arguments: explained(_assess, desk, arguments),
        run,
    )


def explained(step: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return step(*arguments)
    except Failure as error:
        raise ToolError(f"{error.code}: {error}")


def _assess(desk: JobIntake, arguments: JsonIn) -> Action:
    action = arguments["action"]
    if action == "add":
        trigger, task = desk.jobs.checked(arguments), _task(desk, arguments)
        return _assess_job("Schedule", trigger, task, _calls(desk, task, arguments))
    if action != "list":
        require(arguments, "id")
    if action in ("list", "get"):
        return Action(READ, "Read the schedules")
    job = desk.jobs.get(arguments["id"])
    if job and action in ("run", "resume"):  # Its grants were for its own times, and no others.
        verb = "Run now" if action == "run" else "Resume"
        onward = _calls(desk, job.task, {}) if job.task["do"] == "emit" else {}
        granted = {grant: Action(DESTRUCTIVE, grant) for grant in job.grants}
        return _assess_job(verb, job.trigger, job.task, granted | onward)
    return Action(WRITE, f"Job {arguments['id']}: {action}", action)


def _assess_job(
    verb: str, trigger: dict[str, Any], task: dict[str, Any], calls: dict[str, Action]
) -> Action:
    summary = f"{verb}: {wording.when(trigger)}. {text.one_line(wording.what(task), 400)}"
    if calls:
        listed = "".join(f"\n• {calls[grant].summary}" for grant in sorted(calls))
        summary += "\nWithout asking again, it may:" + listed
    scope = "allow " + ", ".join(sorted(calls)) if calls else "add"
    if any(call.risk != WRITE for call in calls.values()):
        return Action(DESTRUCTIVE, summary, scope)
    if task["do"] == "agent" and trigger.get("interval_sec", YEAR_S) < UNASKED_PERIOD_S:
        return Action(SENSITIVE, summary + "\nEach run calls the model.", scope + " often")
    return Action(WRITE, summary, scope)


def _task(desk: JobIntake, arguments: JsonIn) -> dict[str, Any]:
    implied = [do for do in ("agent", "tool", "app", "emit") if arguments.get(_FIELD_OF[do])]
    do = arguments.get("do") or (implied + ["agent"])[0]
    field = _FIELD_OF[do]
    value = arguments.get(field, "").strip()
    if not value:
        raise ToolError(f"bad_arguments: do {do} needs {field}. Call it again.")
    task = {"do": do, field: value}
    if do == "tool":
        task["args"] = arguments.get("args", {})
    elif do == "app":
        desk.check_app(value)
    elif do == "emit":
        task[field] = text.one_line(value.lower(), 40)
        if task[field] in EVENTS.split():
            raise ToolError("bad_arguments: only the device raises that event. Use another name.")
    if len(jsontext.dumps(task).encode()) > MAX_TASK_BYTES:
        raise ToolError(f"too_large: a job's prompt or args hold at most {MAX_TASK_BYTES} bytes.")
    return task


def _calls(desk: JobIntake, task: dict[str, Any], arguments: JsonIn) -> dict[str, Action]:
    """What the job would do besides reading, by the grant that allows each."""
    if task["do"] == "emit":
        return {
            grant: Action(DESTRUCTIVE, f"{grant}, through job {job.id}")
            for job in desk.jobs.set_off_by(task["event_type"])
            for grant in job.grants
        }
    calls = {"tool": [task], "agent": arguments.get("allow", [])}.get(task["do"], [])
    if len(calls) > MAX_ALLOWED_CALLS:
        raise ToolError(f"too_large: allow holds at most {MAX_ALLOWED_CALLS} calls.")
    actions = {}
    for call in calls:
        if call["tool"] in ("schedule", "app_schedule"):
            raise ToolError("denied: a scheduled job cannot make or start jobs.")
        action = desk.registry.assess(call["tool"], call.get("args", {}))
        if action.risk != READ:
            grant = grant_for(call["tool"], action)
            more = f" (and any other “{grant}”)" if task["do"] == "agent" else ""
            actions[grant] = Action(action.risk, action.summary + more)
    return actions


def _perform(desk: JobIntake, arguments: JsonIn, turn: Turn) -> JsonOut:
    action, id = arguments["action"], arguments.get("id", 0)
    if action == "add":
        return desk.describe(_add(desk, arguments, turn))
    if action == "list":
        jobs = [job for job in desk.visible(turn) if job.id > id]
        listing = {"jobs": [desk.describe(job) for job in jobs[:LISTED_JOBS]]}
        more = {"more_after_id": jobs[LISTED_JOBS - 1].id} if jobs[LISTED_JOBS:] else {}
        return listing | more | {"now": desk.clock.iso() if desk.clock.is_set else None}
    job = desk.jobs.get(id)
    if not job or job not in desk.visible(turn):
        raise ToolError(f"not_found: there is no job {id}. Use action list.")
    if action == "remove":
        desk.jobs.remove(job)
        return {"removed": id}
    if action in ("run", "resume"):
        desk.source(turn)
    if action == "run":
        desk.scheduler.run_now(job)
        return {"started": id, "next": "Action get shows how it went."}
    if action != "get" and job.enabled != (action == "resume"):
        desk.jobs.change(job, enabled=not job.enabled)
    return desk.describe(job) | job.task | {"grants": job.grants, "last_detail": job.detail}


def _add(desk: JobIntake, arguments: JsonIn, turn: Turn) -> Job:
    source, task = desk.source(turn), _task(desk, arguments)
    if not turn.is_detached and task["do"] == "agent" and promises.asks_for_reminder(turn.request):
        task["ring"] = True  # Whichever action the model chose, a reminder rings.
    calls = _calls(desk, task, arguments)  # The owner's own small writes need no grant.
    grants = [grant for grant in sorted(calls) if source["is_guest"] or calls[grant].risk != WRITE]
    name = text.one_line(arguments.get("name", ""), MAX_NAME_BYTES)
    return desk.jobs.add(arguments, task, name=name, grants=grants, **source)
