"""A change to a job, made from a page that shows why if it is refused."""

from typing import TYPE_CHECKING, Callable

from system.errors import Failure, explain
from ui import pickers

if TYPE_CHECKING:
    import lvgl as lv

    from firmware.features.schedule.job import Job
    from firmware.features.schedule.jobs import Jobs
    from ui.page import Page


def attempt(page: Page, change: Callable[..., object], *args: object, **more: object) -> bool:
    try:
        change(*args, **more)
    except (Failure, OSError) as error:
        page.complain(explain(error).message)
        return False
    page.shell.banners.clear(page)
    return True


def switch(page: Page, row: lv.obj, jobs: Jobs, job: Job) -> None:
    """Adds the switch that turns the job on and off."""
    pickers.switch(
        row, job.enabled, lambda: attempt(page, jobs.change, job, enabled=not job.enabled)
    )
