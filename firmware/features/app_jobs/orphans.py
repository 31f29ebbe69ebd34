"""What becomes of the jobs of an app that is gone."""

import asyncio
from typing import TYPE_CHECKING

from apps.runtime.library import FOLDER
from firmware.features.app_jobs.kinds import APP
from firmware.features.schedule.job import subject

if TYPE_CHECKING:
    from apps.runtime.library import Library
    from firmware.features.schedule.jobs import Jobs
    from firmware.features.schedule.scheduler import Scheduler


def remove(jobs: Jobs, app: str) -> None:
    for job in jobs.all():
        if job.task["do"] == APP and subject(job.task) == app:
            jobs.remove(job)


def follow(scheduler: Scheduler, library: Library, changed_path: str = FOLDER) -> None:
    """Later, so that the jobs of an app that was deleted whole are gone by then."""
    if changed_path.startswith(FOLDER):
        asyncio.create_task(_turn_off(scheduler, library))


async def _turn_off(scheduler: Scheduler, library: Library) -> None:
    """Where only the app's file has gone, which may yet be put back."""
    for job in scheduler.jobs.all():
        if job.enabled and job.task["do"] == APP and not library.exists(subject(job.task)):
            scheduler.turn_off(job, "disabled_file_error", "Its app was deleted.")
