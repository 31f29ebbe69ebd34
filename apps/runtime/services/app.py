"""What claw.run, claw.exit and claw.args rest on."""

from typing import TYPE_CHECKING, Iterable

from system import jsontext

if TYPE_CHECKING:
    from apps.runtime.run import Run
    from system.shapes import JsonOut


class ClawApp:
    """A run's beginning, its events and its end."""

    CALLS = ("args", "finish", "next_event", "sequel", "services")

    def __init__(self, run: Run, services: Iterable[str]) -> None:
        self._run = run
        self._services = services

    def services(self) -> list[str]:
        return list(self._services)

    def args(self) -> JsonOut:
        return self._run.args

    def finish(self, result: object = None) -> None:
        jsontext.dumps(result)  # Refuses what could not be sent on.
        self._run.result = result
        self._run.end("finished")

    async def next_event(self) -> tuple[int, tuple[object, ...]]:
        if not self._run.surface:
            raise OSError("claw.run() needs the screen, and this run has none")
        return await self._run.next_event()

    def sequel(self) -> str:
        """What follows the file's last line."""
        surface = self._run.surface
        if not surface:
            return "script"
        return "events" if surface.widgets else "end"
