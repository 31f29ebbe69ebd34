"""Keeps the IMU sampled, and announces its gestures."""

import asyncio
import math
from array import array
from typing import TYPE_CHECKING

import _imu

from drivers import access
from drivers.events import GESTURE
from system import background, log
from system.errors import HardwareError

if TYPE_CHECKING:
    from system.events import Events

RETRY_MS = 5000
_FLAT_MG = 350  # With less of gravity along the screen, which edge is up means nothing.


class Motion:
    """The motion sensor. Its axes are taken as x to the right, y up the screen, z out of it."""

    def __init__(self, events: Events) -> None:
        self.state = "starting"  # Then "ready" or "unavailable".
        # Acceleration in milli-g, then rotation in millidegrees a second. Ints allocate nothing.
        self.sample = array("i", (0, 0, 0, 0, 0, 0))
        self._events = events
        self._fault = HardwareError("unavailable", "The motion sensor is still starting.")

    def read(self) -> array[int]:
        """Renews `sample`, and gives it."""
        if self.state != "ready":
            raise HardwareError(self._fault.code, self._fault.message)
        try:
            _imu.read_into(self.sample)
        except OSError as error:
            raise self._fail(error)
        return self.sample

    async def started(self) -> None:
        while self.state == "starting":
            await asyncio.sleep_ms(_imu.PERIOD_MS)

    def tilt(self) -> tuple[float, float]:
        """How far the right edge and the top edge are raised, in degrees."""
        x, y, z = self.read()[:3]
        return elevation(x, y, z), elevation(y, x, z)

    def quarter_turns(self) -> int:
        """How far clockwise the screen is turned. 0 if it lies flat, or the sensor is dead."""
        x, y = self.sample[0], self.sample[1]
        if self.state != "ready" or max(abs(x), abs(y)) < _FLAT_MG:
            return 0
        return (1 if x < 0 else 3) if abs(x) > abs(y) else (2 if y < 0 else 0)

    def describe(self) -> dict[str, object]:
        values = [value / 1000 for value in self.read()]
        try:
            celsius = _imu.millidegrees() / 1000
        except OSError as error:
            raise self._fail(error)
        return {"accel_g": values[:3], "gyro_dps": values[3:], "temperature_c": celsius}

    async def run(self) -> None:
        while True:
            try:
                await background.run(_imu.start)
                self.state = "ready"
                while self.state == "ready":
                    _imu.read_into(self.sample)
                    if name := _imu.gesture(self.sample):
                        self._events.emit(GESTURE, {"name": name})
                    await asyncio.sleep_ms(_imu.PERIOD_MS)
            except OSError as error:
                self._fail(error)
            await asyncio.sleep_ms(RETRY_MS)

    def _fail(self, error: OSError) -> HardwareError:
        self._fault = access.failure("motion sensor", error)
        if self.state != "unavailable":
            log.warning(self._fault.message)
        self.state = "unavailable"
        return self._fault


def elevation(along: float, across: float, other: float) -> float:
    return math.degrees(math.atan2(along, math.sqrt(across * across + other * other)))
