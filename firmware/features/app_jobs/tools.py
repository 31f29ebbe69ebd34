"""app_schedule: runs an app in the background at an interval. Each app has one such job."""

from typing import TYPE_CHECKING

from firmware.features.schedule.job import APP
from firmware.features.schedule.tools import explained
from firmware.features.schedule.trigger import YEAR_S
from system import text
from tools_registry import schema
from tools_registry.tool import READ, WRITE, Action, Tool, ToolError, require

if TYPE_CHECKING:
    from agent.turn import Turn
    from firmware.features.schedule.tools import JobIntake
    from system.shapes import JsonIn, JsonOut

MIN_INTERVAL_S = 60
_NEEDS = {"list": (), "clear": ("app",), "set": ("app", "interval_sec")}


def tool(desk: JobIntake) -> Tool:
    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        return explained(_perform, desk, arguments, turn)  # type: ignore[no-any-return]

    return Tool(
        "app_schedule",
        "Run an app at an interval, with no screen. It keeps values in claw.state.",
        schema.record(
            "action",
            action=schema.choice("set", "clear", "list"),
            app=schema.string(),
            interval_sec=schema.integer(MIN_INTERVAL_S, YEAR_S),
        ),
        _assess,
        run,
    )


def _assess(arguments: JsonIn) -> Action:
    action = arguments["action"]
    require(arguments, *_NEEDS[action])
    if action == "list":
        return Action(READ, "List the apps' schedules")
    return Action(WRITE, f"App schedule: {action} {text.one_line(arguments['app'], 40)}", action)


def _perform(desk: JobIntake, arguments: JsonIn, turn: Turn) -> JsonOut:
    jobs = {job.task["app"]: job for job in desk.jobs.all(APP)}
    visible = desk.visible(turn)
    if arguments["action"] == "list":
        return {"jobs": [desk.describe(job) | job.task for job in visible if job.owner == APP]}
    app = arguments["app"]
    job = jobs.get(app)
    if job and job not in visible:
        raise ToolError("denied: that app's schedule was made elsewhere. Change it on the device.")
    if arguments["action"] == "clear":
        if not job:
            raise ToolError("not_found: that app has no schedule. Use action list.")
        desk.jobs.remove(job)
        return {"cleared": app}
    desk.check_app(app)
    trigger, source = {"interval_sec": arguments["interval_sec"]}, desk.source(turn)
    if job:
        desk.jobs.change(job, trigger=trigger, **source)
    else:
        job = desk.jobs.add(trigger, {"do": "app", "app": app}, owner=APP, **source)
    return desk.describe(job) | job.task
