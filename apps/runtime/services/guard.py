"""The guard on a `claw` call that does what a tool does, under that tool's grant."""

from typing import TYPE_CHECKING

from agent.caller import APP, Caller
from apps.runtime.permissions import Denied
from tools_registry.approvals import REFUSE, grant_for
from tools_registry.consent import ONCE
from tools_registry.grants import TOOL
from tools_registry.tool import DESTRUCTIVE

if TYPE_CHECKING:
    from apps.runtime.run import Run
    from tools_registry.approvals import Approvals
    from tools_registry.tool import Action


def is_lasting(action: Action) -> bool:
    """Whether an app is asked about it each time."""
    return action.risk == DESTRUCTIVE and not action.is_reversible


async def admit(run: Run, approvals: Approvals, tool: str, action: Action) -> Caller:
    """Whom the call is made as. Raises Denied unless the run may make it."""
    grant = grant_for(tool, action)
    caller = Caller(APP, "app:" + run.name, [grant], job_id=run.job_id)
    if approvals.rule(caller, action) == REFUSE:
        raise Denied("the device is read-only")
    await run.require(TOOL + grant, action.summary if is_lasting(action) else "")
    return caller


def audit(caller: Caller, approvals: Approvals, tool: str, action: Action, routine: str) -> None:
    """For a call that does not pass through the registry, which would record it."""
    routine = f"{caller.job_id} {routine}"
    approvals.consent.audit.record_routine(routine, tool, action, ONCE, caller.origin, 0)
