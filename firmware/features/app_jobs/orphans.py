"""What becomes of the jobs of an app that is gone."""

from typing import TYPE_CHECKING

from apps.runtime.library import FOLDER
from firmware.features.app_jobs.runner import APP
from firmware.features.schedule.job import subject

if TYPE_CHECKING:
    from apps.runtime.library import Library
    from firmware.features.schedule.jobs import Jobs


def remove(jobs: Jobs, app: str) -> None:
    for job in jobs.all():
        if job.task["do"] == APP and subject(job.task) == app:
            jobs.remove(job)


def turn_off(jobs: Jobs, library: Library, changed_path: str = FOLDER) -> None:
    """Where only the app's file has gone, which may yet be put back."""
    for job in jobs.all() if changed_path.startswith(FOLDER) else ():
        if job.enabled and job.task["do"] == APP and not library.exists(subject(job.task)):
            job.enabled = False
            job.note("disabled_file_error", "Its app was deleted.")
            jobs.record(job)
