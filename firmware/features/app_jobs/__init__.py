"""Apps that run on a schedule: a kind of job, and its tool."""

from typing import TYPE_CHECKING

from firmware.features.app_jobs import declared as declared

if TYPE_CHECKING:
    from firmware.parts import Parts


def attach(parts: Parts) -> None:
    from apps.runtime.events import APP_DELETED
    from firmware.features.app_jobs import tools
    from firmware.features.app_jobs.runner import APP, AppRunner
    from firmware.features.schedule.intake import Intake
    from firmware.features.schedule.kind import JobKind
    from firmware.features.schedule.reporter import Reporter

    intake = parts.feature(Intake)
    runner = AppRunner(parts.apps, parts.agent, parts.feature(Reporter))
    tool = tools.tool(intake, runner.check)
    intake.scheduler.add_kind(JobKind(APP, APP, "Run the app", runner.perform, runner.check, tool))
    intake.jobs.limits[APP] = tools.MAX_APPS
    parts.events.on(APP_DELETED, lambda app: tools.clear(intake.jobs, app["name"]))
