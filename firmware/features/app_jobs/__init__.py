"""Apps and scripts that run on a schedule, with no screen and no model: two kinds of job."""

from typing import TYPE_CHECKING

from firmware.features.app_jobs import declared as declared

if TYPE_CHECKING:
    from firmware.parts import Parts


def attach(parts: Parts) -> None:
    from apps.runtime.events import APP_DELETED
    from firmware.features.app_jobs import orphans
    from firmware.features.app_jobs.kinds import APP, MAX_APPS, AppKind, ScriptKind
    from firmware.features.app_jobs.runner import Runner
    from firmware.features.schedule.intake import Intake
    from firmware.features.schedule.reporter import Reporter
    from firmware.features.scripts.scripts import Scripts
    from system import files
    from system.events import BOOTED

    intake, apps = parts.feature(Intake), parts.apps
    scheduler, runner = intake.scheduler, Runner(apps, parts.feature(Reporter))
    scheduler.add_kind(AppKind(runner, apps, intake))
    scheduler.add_kind(ScriptKind(runner, apps, intake, parts.feature(Scripts)))
    scheduler.jobs.limits[APP] = MAX_APPS
    scheduler.jobs.on_erase = runner.forget
    parts.events.on(APP_DELETED, lambda app: orphans.remove(scheduler.jobs, app["name"]))
    parts.events.after((BOOTED,), lambda: orphans.follow(scheduler, apps.library))
    files.watch(lambda path, only_grew: orphans.follow(scheduler, apps.library, path))
