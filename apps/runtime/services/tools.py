"""claw.tools: the agent's tools, each behind a permission of its own."""

from typing import TYPE_CHECKING, Any

from agent.caller import APP, Caller
from apps.runtime import checks
from apps.runtime.errors import Denied
from apps.runtime.services.pace import Pace
from system import keys
from system.errors import Failure
from tools_registry.approvals import grant_for
from tools_registry.tool import DESTRUCTIVE, WRITE

if TYPE_CHECKING:
    from apps.runtime.run import Run
    from system.settings import Settings
    from tools_registry.registry import Registry

# These write or start code, or hand work to the agent, which would outlast the app's permissions.
_CODE = ("app_", "script_", "ui_", "skill_", "install_skill")
_WORK = ("load_tools", "schedule", "spawn", "subagent")
_CAMERA = ("camera_",)  # claw.camera asks in each run, and only the app on the screen.


class Tools:
    CALLS = ("call",)

    def __init__(self, run: "Run", registry: "Registry", settings: "Settings") -> None:
        self._run = run
        self._registry = registry
        self._settings = settings
        self._pace = Pace(burst=20, then_every_ms=1000)  # A call may write to the flash.

    async def call(self, tool: Any, arguments: Any) -> dict[str, Any]:
        name = checks.text(tool, "the tool's name", 64)
        if any(name.startswith(prefix) for prefix in _CODE + _WORK + _CAMERA):
            raise Denied(f"an app cannot use {name}")
        try:
            return await self._call(name, arguments)
        except Failure as error:
            raise OSError(error.coded)

    async def _call(self, name: str, arguments: Any) -> dict[str, Any]:
        action = self._registry.assess(name, arguments)
        if action.risk in (WRITE, DESTRUCTIVE) and self._settings[keys.AUTONOMY] == "read_only":
            raise Denied("the device is read-only")
        once = action.summary if action.risk == DESTRUCTIVE else ""
        grant = grant_for(name, action)
        await self._run.require("tool:" + grant, once)
        await self._pace.wait()
        return await self._registry.call(
            Caller(APP, "app:" + self._run.name, [grant]), name, arguments
        )
