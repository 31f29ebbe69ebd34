"""Apps that run on a schedule: a kind of job, and its tool."""

from typing import TYPE_CHECKING

from firmware.features.app_jobs import declared as declared

if TYPE_CHECKING:
    from firmware.parts import Parts


def attach(parts: Parts) -> None:
    from apps.runtime.events import APP_DELETED
    from firmware.features.app_jobs import orphans, tools
    from firmware.features.app_jobs.runner import APP, AppRunner
    from firmware.features.schedule.intake import Intake
    from firmware.features.schedule.kind import JobKind
    from firmware.features.schedule.reporter import Reporter
    from system import files
    from system.events import BOOTED

    intake = parts.feature(Intake)
    runner = AppRunner(parts.apps, parts.agent, parts.feature(Reporter))
    tool = tools.tool(intake, runner.check)
    kind = JobKind(APP, APP, "Run the app", runner.perform, runner.check, tool, runner.obstacle)
    intake.scheduler.add_kind(kind)
    intake.jobs.limits[APP] = tools.MAX_APPS
    jobs, library = intake.jobs, parts.apps.library
    parts.events.on(APP_DELETED, lambda app: orphans.remove(jobs, app["name"]))
    parts.events.after((BOOTED,), lambda: orphans.turn_off(jobs, library))
    files.watch(lambda path, only_grew: orphans.turn_off(jobs, library, path))
