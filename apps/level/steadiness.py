"""The steadiness and tilt of a run of the motion sensor's samples."""

import math
from typing import Sequence

from drivers.imu.motion import elevation

MAX_SWING_MG = 60
MAX_TURN_MDPS = 5000
GRAVITY_MG = (900, 1100)


class Window:
    """A run of samples as sums and extremes, so it costs the same however long it runs."""

    def __init__(self) -> None:
        self.count = 0
        self._sum, self._low, self._high = [0, 0, 0], [0, 0, 0], [0, 0, 0]
        self._fastest_mdps = 0

    def add(self, sample: Sequence[int]) -> None:
        for axis in range(3):
            value = sample[axis]
            self._sum[axis] += value
            self._low[axis] = min(self._low[axis], value) if self.count else value
            self._high[axis] = max(self._high[axis], value) if self.count else value
            self._fastest_mdps = max(self._fastest_mdps, abs(sample[3 + axis]))
        self.count += 1

    def mean(self) -> list[float]:
        return [total / self.count for total in self._sum]

    def health(self) -> str:
        """Is "moving", "implausible" (still, yet not feeling 1 g), "face_down" or "steady"."""
        swing_mg = max(high - low for high, low in zip(self._high, self._low))
        if swing_mg > MAX_SWING_MG or self._fastest_mdps > MAX_TURN_MDPS:
            return "moving"
        x, y, z = self.mean()
        if not GRAVITY_MG[0] <= math.sqrt(x * x + y * y + z * z) <= GRAVITY_MG[1]:
            return "implausible"
        return "face_down" if z < -GRAVITY_MG[0] / 2 else "steady"


def angles(x: float, y: float, z: float) -> tuple[float, float]:
    """How far the right edge and the top edge are raised, in degrees."""
    return elevation(x, y, z), elevation(y, x, z)
