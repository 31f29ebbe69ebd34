"""The commands that confirm a plan without the screen, push a source, and read an app's output."""

from typing import TYPE_CHECKING

from agent.caller import CABLE, OWNER
from system.errors import Failure
from tools_registry.commands import Command

if TYPE_CHECKING:
    from apps.runtime.supervisor import Supervisor
    from firmware.features.app_making.plans import Plans
    from firmware.features.app_making.sources import AppSources
    from firmware.features.scripts.scripts import Scripts
    from system.shapes import JsonOut
    from tools_registry.request import Request


def making_commands(
    apps: Supervisor, plans: Plans, sources: AppSources, scripts: Scripts
) -> list[Command]:
    async def get_plan(request: Request) -> JsonOut:
        session_id = request.integer("session_id", plans.open_session)
        plan = plans.pending(session_id)
        reply = {"type": "app_plan_state", "session_id": session_id, "pending": plan is not None}
        return reply | dict(plan or {})

    async def approve_plan(request: Request) -> JsonOut:
        if not request.flag("confirm"):
            raise Failure("bad_request", "confirm must be true.")
        session_id, revision = request.integer("session_id"), request.integer("revision")
        request_id = plans.approve(session_id, revision, request.fields.get("answers"))
        ids = {"request_id": request_id, "session_id": session_id}
        return {"type": "app_plan_approve_ack", "ok": True} | ids

    async def confirm_plan(request: Request) -> JsonOut:
        """For any transport, which then sends `text` as it does the owner's other messages."""
        session_id, revision = request.integer("session_id"), request.integer("revision")
        return {"text": plans.confirm(session_id, revision, request.fields.get("answers"))}

    async def cancel_plan(request: Request) -> JsonOut:
        plans.cancel(request.integer("session_id"), request.integer("revision"))
        return {}

    async def push(request: Request) -> JsonOut:
        """A source too long for one line is first written to a file, which `path` names."""
        name, is_file = request.text("name"), request.has("path")
        source = scripts.load(request.text("path")) if is_file else request.text("source")
        revision = await sources.install(name, source)
        return {"type": "app_push_result", "ok": True, "name": name, "revision": revision}

    async def logs(request: Request) -> JsonOut:
        run = apps.last
        if run is None:
            raise Failure("not_running", "No app has run since the device started.")
        is_same_run = request.integer("generation", run.generation) == run.generation
        since = request.between("since_seq", 0, 1 << 30, 0) if is_same_run else 0
        output, seq = run.log.since(since)
        crash = run.crash or run.stall
        identity = {"name": run.name, "generation": run.generation, "state": run.state}
        return identity | {"type": "app_logs", "output": output, "log_seq": seq, "crash": crash}

    return [
        Command("app_plan_get", OWNER, get_plan, is_passive=True),
        Command("app_plan_confirm", OWNER, confirm_plan),
        Command("app_plan_cancel", OWNER, cancel_plan),
        Command("app_plan_approve", CABLE, approve_plan),
        Command("app_push", CABLE, push, is_slow=True),
        Command("app_logs", CABLE, logs, is_passive=True),
    ]
