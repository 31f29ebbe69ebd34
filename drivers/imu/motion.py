"""Reads the IMU, announces its gestures, and stops it while the screen sleeps."""

import asyncio
import math
import time
from array import array
from typing import TYPE_CHECKING, Callable

import _imu

from drivers import access
from drivers.events import GESTURE
from system import background, log
from system.errors import HardwareError
from system.events import SCREEN_SLEEP
from system.rest import Rest

if TYPE_CHECKING:
    from system.events import Events

RETRY_MS = 5000
TAKE_EVERY_MS = 250  # Its interrupt goes to the power circuit, not to the processor.
LINGER_MS = 5000  # In sleep, it stays on this long after a reading was asked for.
_STARTING = "The motion sensor is still starting."
_FLAT_MG = 350  # With less of gravity along the screen, which edge is up means nothing.
_LEAD_MG = 300  # So that a screen that is held at a slant does not turn back and forth.


class Motion:
    """The motion sensor. Its axes are taken as x to the right, y up the screen, z out of it."""

    def __init__(self, events: Events) -> None:
        self.state = "starting"  # Then "ready" or "unavailable". And again, after a sleep.
        # Acceleration in milli-g, then rotation in millidegrees a second. Ints allocate nothing.
        self.sample = array("i", (0, 0, 0, 0, 0, 0))
        self._events = events
        self._on_turn: Callable[[int], object] | None = None
        self._seen: int | None = None  # How it was held at the last look.
        self._fault = HardwareError("unavailable", _STARTING)
        self._rest = Rest(events)
        self._holders: set[object] = set()
        self._read_at = time.ticks_add(time.ticks_ms(), -LINGER_MS)
        self._wanted = asyncio.Event()
        self._settled = asyncio.Event()
        events.after((SCREEN_SLEEP,), self._wanted.set)

    def keep_on(self, holder: object, is_needed: bool) -> None:
        """For one who waits for gestures even while the screen sleeps."""
        (self._holders.add if is_needed else self._holders.discard)(holder)
        self._wanted.set()

    def follow_turns(self, on_turn: Callable[[int], object] | None) -> None:
        """`on_turn` gets the quarter turns, again and again while the device is held upright."""
        self._on_turn, self._seen = on_turn, None

    def read(self) -> array[int]:
        """Renews `sample`, and gives it."""
        if self.state != "ready":
            raise HardwareError(self._fault.code, self._fault.message)
        try:
            _imu.read_into(self.sample)
        except OSError as error:
            raise self._fail(error)
        return self.sample

    def renew(self) -> bool:
        """As `read`, for one who shows `state` in place of an error."""
        try:
            self.read()
        except HardwareError:
            return False
        return True

    async def started(self) -> None:
        """Await it before a reading that may be taken while the screen sleeps."""
        self._read_at = time.ticks_ms()
        self._wanted.set()
        await self._settled.wait()

    def tilt(self) -> tuple[float, float]:
        """How far the right edge and the top edge are raised, in degrees."""
        x, y, z = self.read()[:3]
        return elevation(x, y, z), elevation(y, x, z)

    def quarter_turns(self) -> int:
        """How far clockwise the screen is turned. 0 if it lies flat, or the sensor is dead."""
        return self._held(0) or 0

    def describe(self) -> dict[str, object]:
        values = [value / 1000 for value in self.read()]
        try:
            celsius = _imu.millidegrees() / 1000
        except OSError as error:
            raise self._fail(error)
        return {"accel_g": values[:3], "gyro_dps": values[3:], "temperature_c": celsius}

    async def run(self) -> None:
        while True:
            await self._until_wanted()
            try:
                await background.run(_imu.start)
                self._enter("ready")
                await self._follow_gestures()
            except OSError as error:
                self._fail(error)
            if self.state == "unavailable":
                await asyncio.sleep_ms(RETRY_MS)

    def _is_wanted(self) -> bool:
        was_read = 0 <= time.ticks_diff(time.ticks_ms(), self._read_at) < LINGER_MS
        return was_read or bool(self._holders) or not self._rest.is_asleep

    async def _until_wanted(self) -> None:
        while not self._is_wanted():
            self._wanted.clear()
            await self._wanted.wait()

    async def _follow_gestures(self) -> None:
        while self.state == "ready":
            if not self._is_wanted():
                _imu.stop()
                self._enter("starting")
                return
            if name := _imu.take_gesture():
                self._events.emit(GESTURE, {"name": name})
            if self._on_turn:
                earlier, self._seen = self._seen, self._held(_LEAD_MG)
                if self._seen is not None and self._seen == earlier:  # Not just swung past.
                    self._on_turn(self._seen)
            await asyncio.sleep_ms(TAKE_EVERY_MS)

    def _held(self, lead_mg: int) -> int | None:
        """The quarter turns, if one edge is lower than the next by this much of gravity."""
        x, y = (self.sample[0], self.sample[1]) if self.renew() else (0, 0)
        if max(abs(x), abs(y)) < _FLAT_MG or abs(abs(x) - abs(y)) < lead_mg:
            return None
        return (1 if x < 0 else 3) if abs(x) > abs(y) else (2 if y < 0 else 0)

    def _enter(self, state: str) -> None:
        self.state = state
        if state == "starting":
            self._fault = HardwareError("unavailable", _STARTING)
            self._settled.clear()
        else:
            self._settled.set()

    def _fail(self, error: OSError) -> HardwareError:
        self._fault = access.failure("motion sensor", error)
        if self.state != "unavailable":
            log.warning(self._fault.message)
        self._enter("unavailable")
        return self._fault


def elevation(along: float, across: float, other: float) -> float:
    return math.degrees(math.atan2(along, math.sqrt(across * across + other * other)))
