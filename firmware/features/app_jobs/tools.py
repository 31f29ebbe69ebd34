"""app_schedule: runs an app in the background at an interval. Each app has one such job."""

from typing import TYPE_CHECKING, Callable, cast

from firmware.features.app_jobs.runner import APP
from firmware.features.schedule.job import subject
from firmware.features.schedule.trigger import YEAR_S
from system import text
from tools_registry import schema
from tools_registry.tool import READ, WRITE, Action, Tool, ToolError, require

if TYPE_CHECKING:
    from agent.turn import Turn
    from firmware.features.schedule.intake import Intake
    from firmware.features.schedule.job import JobTask
    from system.shapes import JsonIn, JsonOut

MAX_APPS = 16
MIN_INTERVAL_S = 60
_NEEDS = {"list": (), "clear": ("app",), "set": ("app", "interval_sec")}


def tool(intake: Intake, check_app: Callable[[str], str]) -> Tool:
    jobs = intake.jobs

    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        visible = intake.visible(turn)
        if arguments["action"] == "list":
            return {
                "jobs": [intake.describe(job) | job.task for job in visible if job.owner == APP]
            }
        app = arguments["app"]
        job = {subject(job.task): job for job in jobs.all(APP)}.get(app)
        if job and job not in visible:
            raise ToolError(
                "denied: that app's schedule was made elsewhere. Change it on the device."
            )
        if arguments["action"] == "clear":
            if not job:
                raise ToolError("not_found: that app has no schedule. Use action list.")
            jobs.remove(job)
            return {"cleared": app, "id": job.id}
        task = cast("JobTask", {"do": APP, APP: check_app(app)})
        when, source = {"interval_sec": arguments["interval_sec"]}, intake.source(turn)
        if job:
            is_paused = not job.enabled and not job.result.startswith("disabled_")
            jobs.change(job, when, enabled=not is_paused, **source)
        else:
            job = jobs.add(when, task, owner=APP, **source)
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
        lambda arguments: _assess(intake, arguments),
        run,
    )


def _assess(intake: Intake, arguments: JsonIn) -> Action:
    action = arguments["action"]
    require(arguments, *_NEEDS[action])
    if action == "list":
        return Action(READ, "List the apps' schedules")
    return Action(
        WRITE,
        f"App schedule: {action} {text.one_line(arguments['app'], 40)}",
        action,
        receipt=lambda result: intake.receipt(result["id"], arguments["app"]),
    )
