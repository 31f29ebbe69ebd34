"""The scheduler's jobs, in the words of the Automations app."""

from typing import TYPE_CHECKING, Any

from channels.lan.routes import Problem, read_fields
from firmware.features.schedule import wording
from firmware.features.schedule.pages import status
from system.errors import Failure
from ui import theme

if TYPE_CHECKING:
    from channels.lan.routes import Routes
    from firmware.features.schedule.job import Job


def add_routes(app: Routes, parts: Any) -> None:
    jobs = parts.scheduler.jobs

    def describe(job: Job) -> dict[str, Any]:
        last_run, color = status.last_run(parts.clock, job)
        lines = [wording.when(job.trigger), status.next_run(parts, job), last_run]
        facts = {"id": job.id, "title": job.title, "enabled": job.enabled}
        return facts | {"lines": lines, "failed": color == theme.DANGER}

    def attempt(action: Any, id: int, **changes: Any) -> dict[str, Any]:
        job = jobs.get(id)
        if not job:
            raise Problem(404, "not_found", f"There is no schedule {id}.")
        try:
            action(job, **changes)
        except Failure as error:
            raise Problem(409, error.code, str(error))
        return {"ok": True}

    @app.get("/api/schedules")
    async def listed(request: Any) -> Any:
        return {"schedules": [describe(job) for job in jobs.all()]}

    @app.put("/api/schedules/<int:id>")
    async def switch(request: Any, id: int) -> Any:
        return attempt(jobs.change, id, enabled=(await read_fields(request)).flag("enabled"))

    @app.post("/api/schedules/<int:id>/run")
    async def run(request: Any, id: int) -> Any:
        return attempt(parts.scheduler.run_now, id)

    @app.delete("/api/schedules/<int:id>")
    async def delete(request: Any, id: int) -> Any:
        return attempt(jobs.remove, id)
