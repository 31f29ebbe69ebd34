"""The jobs' part of the list of standing permissions."""

from typing import TYPE_CHECKING

from firmware.features.schedule.job import caller_for
from firmware.features.schedule.scheduler import Scheduler

if TYPE_CHECKING:
    from firmware.features.schedule.job import Job
    from firmware.parts import Parts
    from ui.settings.permissions import AddRow


async def add_rows(parts: Parts, add_row: AddRow) -> None:
    jobs = parts.feature(Scheduler).jobs

    def add(job: Job, grant: str) -> None:
        def revoke() -> None:
            kept = [other for other in job.grants if other != grant]
            if jobs.get(job.id):
                jobs.change(job, caller=caller_for(job.caller.role, kept, job.caller.person_id))

        add_row("Automations", grant, job.title, revoke)

    for job in jobs.all():
        for grant in job.grants:
            add(job, grant)
