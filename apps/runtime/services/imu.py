"""claw.imu: the motion sensor."""

from typing import TYPE_CHECKING

from apps.runtime import checks
from drivers.events import GESTURE

if TYPE_CHECKING:
    from apps.runtime.inbox import Callback
    from apps.runtime.run import Run
    from drivers.imu.motion import Motion
    from system.events import Events, Named


class ClawImu:
    """One run's readings and its handler for gestures."""

    CALLS = ("read", "tilt", "on_gesture")

    def __init__(self, run: Run, imu: Motion, events: Events) -> None:
        self._imu = imu
        self._handler: Callback | None = None
        self._unsubscribe = events.on(GESTURE, self._on_gesture)

    def close(self) -> None:
        self._unsubscribe()
        self._imu.keep_on(self, False)

    async def read(self) -> dict[str, list[float]]:
        await self._imu.started()
        values = [value / 1000 for value in self._imu.read()]
        return {"accel": values[:3], "gyro": values[3:]}

    async def tilt(self) -> object:
        await self._imu.started()
        return self._imu.tilt()

    def on_gesture(self, handler: object) -> None:
        handler = None if handler is None else checks.callback(handler)
        if self._handler:
            self._handler.release()
        self._handler = handler
        self._imu.keep_on(self, handler is not None)

    def _on_gesture(self, gesture: Named) -> None:
        if self._handler:
            self._handler(gesture["name"])
