"""Lets the owner read a new app's plan, and confirm it, without the screen."""

from typing import TYPE_CHECKING

from system.errors import Failure

if TYPE_CHECKING:
    from channels.serial.line import SerialLine
    from firmware.features.app_making.plans import Plans
    from system.shapes import JsonOut
    from tools_registry.request import Request


def attach(line: SerialLine, plans: Plans) -> None:
    async def get(request: Request) -> JsonOut:
        session_id = request.integer("session_id", plans.open_session)
        plan = plans.pending(session_id)
        reply = {"type": "app_plan_state", "session_id": session_id, "pending": plan is not None}
        return reply | (plan or {})

    async def approve(request: Request) -> JsonOut:
        if not request.flag("confirm"):
            raise Failure("bad_request", "confirm must be true.")
        session_id, revision = request.integer("session_id"), request.integer("revision")
        try:
            request_id = plans.approve(session_id, revision, request.fields.get("answers"))
        except Failure as error:
            raise Failure(error.code, error.message)
        ids = {"request_id": request_id, "session_id": session_id}
        return {"type": "app_plan_approve_ack", "ok": True} | ids

    line.handle("app_plan_get", get)
    line.handle("app_plan_approve", approve)
