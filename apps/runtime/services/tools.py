"""claw.tools: the agent's tools, each behind a permission of its own."""

from typing import TYPE_CHECKING

from agent.caller import APP, Caller
from apps.runtime import checks
from apps.runtime.permissions import Denied
from apps.runtime.services.pace import Pace
from tools_registry.approvals import REFUSE, grant_for
from tools_registry.grants import TOOL
from tools_registry.tool import DESTRUCTIVE

if TYPE_CHECKING:
    from apps.runtime.run import Run
    from system.shapes import JsonOut
    from tools_registry.approvals import Approvals
    from tools_registry.registry import Registry

# These write or start code, or hand work to the agent, which would outlast the app's permissions.
_CODE = ("app_", "script_", "ui_", "skill_", "install_skill")
_WORK = ("load_tools", "schedule", "spawn", "subagent")
_CAMERA = ("camera_",)  # claw.camera asks in each run, and only the app on the screen.


class ClawTools:
    """One run's tool calls."""

    CALLS = ("call",)

    def __init__(self, run: Run, registry: Registry, approvals: Approvals) -> None:
        self._run = run
        self._registry = registry
        self._approvals = approvals
        self._pace = Pace(burst=20, then_every_ms=1000)  # A call may write to the flash.

    async def call(self, tool: object, arguments: object) -> JsonOut:
        name = checks.text(tool, "the tool's name", 64)
        if any(name.startswith(prefix) for prefix in _CODE + _WORK + _CAMERA):
            raise Denied(f"an app cannot use {name}")
        action = self._registry.assess(name, arguments)
        grant = grant_for(name, action)
        caller = Caller(APP, "app:" + self._run.name, [grant])
        if self._approvals.rule(caller, action) == REFUSE:
            raise Denied("the device is read-only")
        await self._run.require(TOOL + grant, action.summary if action.risk == DESTRUCTIVE else "")
        await self._pace.wait()
        return await self._registry.call(caller, name, arguments)
