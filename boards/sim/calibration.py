"""For --device-speed: how this computer, and the work that it counts, compare with a Tab5."""

import gc

import _pace

from system import pystone

_RUNS, _LOOPS = 41, 100  # Runs so short that most are not interrupted.


def computer_ns() -> int:
    """For one pystone. Ask the ordinary build, which counting does not slow."""
    return sorted(pystone.time_ns(_LOOPS) for _ in range(_RUNS))[_RUNS // 2]


def start_device_clock(computer_ns: int) -> None:
    work = pystone.time_ns(_LOOPS)  # Until then, a unit of work passes for a nanosecond.
    gc.collect()
    _pace.calibrate(work, computer_ns)
