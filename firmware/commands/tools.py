"""Tool calls, approvals and their record. The USB cable stands for the owner."""

from typing import TYPE_CHECKING

from agent.caller import CABLE, OWNER
from system.errors import Failure
from tools_registry.commands import Command
from tools_registry.tool import ToolError

if TYPE_CHECKING:
    from system.shapes import JsonOut
    from tools_registry.approvals import Approvals
    from tools_registry.audit import Audit
    from tools_registry.grants import Grants
    from tools_registry.registry import Registry
    from tools_registry.request import Request

MAX_AUDIT_ENTRIES = 100


def tool_commands(
    registry: Registry, approvals: Approvals, grants: Grants, audit: Audit
) -> list[Command]:
    async def tool_call(request: Request) -> JsonOut:
        name = request.text("name")
        reply = {"type": "tool_result", "id": request.echoed_id}
        arguments = request.fields["args"] if request.has("args") else {}
        try:
            result = await registry.call(request.caller, name, arguments)
        except ToolError as error:
            return reply | {"ok": False, "err": error.coded}
        return reply | {"ok": True, "result": result}

    async def approval(request: Request) -> JsonOut:
        scope = request.choice("scope", ("once", "chat", "always"), "once")
        answer = scope if request.flag("allow") else "deny"
        if not approvals.answer(request.integer("id"), answer, request.caller.person_id):
            raise Failure("no_such_approval", "That approval is not waiting. See chat_state.")
        return {"type": "ack"}

    async def list_grants(request: Request) -> JsonOut:
        if request.has("revoke"):
            if request.text("revoke") not in grants.always:
                raise Failure("no_such_grant", "Send grants without revoke to list them.")
            grants.revoke(request.text("revoke"))
        return {"type": "grants", "always": grants.always}

    async def read_audit(request: Request) -> JsonOut:
        limit = request.between("max", 1, MAX_AUDIT_ENTRIES, 20)
        return {"type": "audit", "entries": audit.latest(limit)}

    return [
        Command("tool_call", CABLE, tool_call, is_slow=True),
        Command("approval", OWNER, approval),
        Command("grants", CABLE, list_grants),
        Command("audit", CABLE, read_audit, is_passive=True),
    ]
