"""claw.notify. It needs no permission, as it reaches only the owner and says who speaks."""

from typing import TYPE_CHECKING

from agent.caller import APP, Caller
from apps.runtime import checks
from apps.runtime.permissions import Denied
from system.errors import Failure

if TYPE_CHECKING:
    from apps.runtime.library import Library
    from apps.runtime.run import Run
    from tools_registry.registry import Registry


class ClawNotify:
    """One run's alerts."""

    CALLS = ("send",)

    def __init__(self, run: Run, registry: Registry, library: Library) -> None:
        self._run = run
        self._registry = registry
        self._title = library.info(run.name).title if run.is_stored else "A script"

    async def send(self, text: object) -> bool:
        """False past the rate limit, which must not end a run that has other work to do."""
        run = self._run
        if run.caller and not run.caller.sees_private:
            raise Denied("only the owner's scripts may notify")
        caller = Caller(APP, "app:" + run.name, ["notify"], name=self._title, job_id=run.job_id)
        try:
            arguments = {"text": checks.text(text, "text")}
            await self._registry.call(caller, "notify", arguments, run.session_id)
        except Failure as failure:
            if failure.code != "rate_limited":
                raise
            return False
        return True
