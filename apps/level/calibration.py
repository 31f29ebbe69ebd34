"""The calibration: the angles that the sensor reports on a level surface."""

import asyncio
import time
from typing import TYPE_CHECKING, Callable

from apps.level.steadiness import Window, angles
from system import files
from system.errors import Failure
from system.stored import SYSTEM, Stored

if TYPE_CHECKING:
    from drivers.imu.motion import Motion

FILE = Stored(SYSTEM + "/level.json", version=1)
PERIOD_MS = 20
SETTLE_MS = 500  # The tap that starts it shakes the device.
DURATION_MS = 3000
MIN_SAMPLES = 75
MAX_DEGREES = 5  # More than this is a slope, and not the sensor's error.
_JUDGED_EVERY = 10

_REFUSALS = {
    "missing": "The motion sensor is not answering.",
    "moving": "The device moved. Put it down, and leave it alone for three seconds.",
    "implausible": "The sensor does not feel normal gravity, so it cannot be trusted.",
    "face_down": "The device is face down. Lay it on its back.",
    "sloping": f"This surface slopes by over {MAX_DEGREES}°. Find one that is level.",
}


def load() -> tuple[float, float] | None:
    record = FILE.load()
    x, y = record.get("x_degrees"), record.get("y_degrees")
    if isinstance(x, (int, float)) and isinstance(y, (int, float)) and _is_level(x, y):
        return x, y
    return None


def store(zero: tuple[float, float] | None) -> None:
    if zero:
        FILE.save({"x_degrees": zero[0], "y_degrees": zero[1]})
    else:
        files.remove(FILE.path)


async def measure(imu: "Motion", on_progress: Callable[[int], object]) -> tuple[float, float]:
    """Gives up as soon as the input is bad. The progress is in percent."""
    await asyncio.sleep_ms(SETTLE_MS)
    window, started_at, percent = Window(), time.ticks_ms(), 0
    while percent < 100:
        if not imu.renew():
            raise _refusal("missing")
        window.add(imu.sample)
        if window.count % _JUDGED_EVERY == 0:
            _judge(window)
        elapsed_ms = time.ticks_diff(time.ticks_ms(), started_at)
        percent = min(100 * elapsed_ms // DURATION_MS, 100 * window.count // MIN_SAMPLES)
        on_progress(min(percent, 100))
        await asyncio.sleep_ms(PERIOD_MS)
    return _judge(window)


def _judge(window: Window) -> tuple[float, float]:
    if (health := window.health()) != "steady":
        raise _refusal(health)
    zero = angles(*window.mean())
    if not _is_level(*zero):
        raise _refusal("sloping")
    return zero


def _is_level(x: float, y: float) -> bool:
    return abs(x) <= MAX_DEGREES and abs(y) <= MAX_DEGREES


def _refusal(reason: str) -> Failure:
    return Failure(reason, "Not calibrated.", _REFUSALS[reason])
