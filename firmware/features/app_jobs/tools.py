"""app_schedule: runs an app in the background at an interval. Each app has one such job."""

from typing import TYPE_CHECKING, cast

from agent.caller import AT_DEVICE
from firmware.features.schedule.job import subject
from firmware.features.schedule.trigger import YEAR_S
from system import text
from tools_registry import schema
from tools_registry.tool import READ, WRITE, Action, Tool, ToolError, require

if TYPE_CHECKING:
    from agent.receipts import Receipt
    from agent.turn import Turn
    from firmware.features.schedule.intake import Intake
    from firmware.features.schedule.kind import JobKind
    from firmware.features.schedule.risk import JobAction
    from system.shapes import JsonIn, JsonOut

MIN_INTERVAL_S = 60
_NEEDS = {"list": (), "clear": ("app",), "set": ("app", "interval_sec")}


def tool(intake: Intake, kind: JobKind) -> Tool:
    jobs = intake.jobs

    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        visible = intake.visible(turn)
        if arguments["action"] == "list":
            return {
                "jobs": [
                    intake.describe(job) | job.task for job in visible if job.owner == kind.name
                ]
            }
        app = arguments["app"]
        job = {subject(job.task): job for job in jobs.all(kind.name)}.get(app)
        if job and job not in visible:
            raise ToolError(
                "denied: that app's schedule was made elsewhere. Change it on the device."
            )
        if arguments["action"] == "clear":
            if not job:
                raise ToolError("not_found: that app has no schedule. Use action list.")
            jobs.remove(job)
            return {"cleared": app, "id": job.id}
        allowed, when = cast("JobAction", turn.allowed), {"interval_sec": arguments["interval_sec"]}
        task, source = allowed.task, intake.source(turn, sorted(allowed.calls))
        await kind.vet(task)
        if job:
            is_paused = not job.enabled and not job.result.startswith("disabled_")
            jobs.change(job, when, task=task, enabled=not is_paused, **source)
        else:
            job = jobs.add(when, task, owner=kind.name, **source)
        return intake.describe(job) | job.task

    return Tool(
        "app_schedule",
        "Run an app at an interval, with no screen. It keeps values in claw.state.",
        schema.record(
            "action",
            action=schema.choice("set", "clear", "list"),
            app=schema.string(),
            interval_sec=schema.integer(MIN_INTERVAL_S, YEAR_S),
        ),
        lambda arguments: _assess(intake, kind, arguments),
        run,
    )


def _assess(intake: Intake, kind: JobKind, arguments: JsonIn) -> Action:
    from firmware.features.schedule import risk

    def receipt(result: JsonIn) -> Receipt:
        return intake.receipt(result["id"], arguments["app"])

    action = arguments["action"]
    require(arguments, *_NEEDS[action])
    if action == "list":
        return Action(READ, "List the apps' schedules")
    if action == "clear":
        summary = "Clear the schedule of the app " + text.one_line(arguments["app"], 40)
        return Action(WRITE, summary, action, receipt=receipt)
    trigger, task = intake.jobs.checked(arguments), kind.task(arguments)
    calls = risk.later_calls(task, {}, intake, AT_DEVICE)
    return risk.JobAction("Schedule", trigger, task, calls, [kind], receipt)
