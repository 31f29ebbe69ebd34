"""claw.imu."""

from typing import TYPE_CHECKING, Any, Callable

from apps.runtime import checks
from system.errors import HardwareError

if TYPE_CHECKING:
    from apps.runtime.inbox import Callback
    from drivers.imu.motion import Motion
    from system.events import Events


class AppImu:
    CALLS = ("read", "tilt", "on_gesture")

    def __init__(self, imu: Motion, events: Events) -> None:
        self._imu = imu
        self._handler: Callback | None = None
        self.close = events.subscribe(self._on_event)

    async def read(self) -> dict[str, list[float]]:
        values = [value / 1000 for value in await self._measure(self._imu.read)]
        return {"accel": values[:3], "gyro": values[3:]}

    async def tilt(self) -> Any:
        return await self._measure(self._imu.tilt)

    def on_gesture(self, handler: Any) -> None:
        handler = None if handler is None else checks.callback(handler)
        if self._handler:
            self._handler.release()
        self._handler = handler

    async def _measure(self, reading: Callable[[], Any]) -> Any:
        await self._imu.started()
        try:
            return reading()
        except HardwareError as error:
            raise OSError(error.coded)

    def _on_event(self, event: dict[str, Any]) -> None:
        if event["kind"] == "gesture" and self._handler:
            self._handler(event["name"])
