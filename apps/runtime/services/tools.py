"""claw.tools: the agent's tools, each behind a permission of its own."""

from typing import TYPE_CHECKING

from apps.runtime import checks
from apps.runtime.needs import is_barred
from apps.runtime.permissions import Denied
from apps.runtime.services import guard
from apps.runtime.services.pace import Pace
from tools_registry.tool import READ, WRITE

if TYPE_CHECKING:
    from apps.runtime.run import Run
    from system.shapes import JsonOut
    from tools_registry.approvals import Approvals
    from tools_registry.registry import Registry


class ClawTools:
    """One run's tool calls."""

    CALLS = ("call",)

    def __init__(self, run: Run, registry: Registry, approvals: Approvals) -> None:
        self._run = run
        self._registry = registry
        self._approvals = approvals
        self._pace = Pace(burst=20, then_every_ms=1000)  # A call may write to the flash.
        self._repeat_pace = Pace(burst=100, then_every_ms=50)
        self._last_summary = ""

    async def call(self, tool: object, arguments: object) -> JsonOut:
        name = checks.text(tool, "the tool's name", 64)
        if is_barred(name):
            raise Denied(f"an app cannot use {name}")
        action = self._registry.assess(name, arguments)
        caller = await guard.admit(self._run, self._approvals, name, action)
        is_lasting = guard.is_lasting(action)
        # The same read of a wire again stores nothing, not even in the audit log.
        is_repeat = action.summary == self._last_summary and not (is_lasting or action.source)
        self._last_summary = action.summary
        is_light = action.risk == READ or (is_repeat and action.risk != WRITE)
        await (self._repeat_pace if is_light else self._pace).wait()
        return await self._registry.call(caller, name, arguments)
