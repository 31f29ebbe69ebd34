"""The interpreter's speed, by the benchmark that MicroPython publishes figures for."""

import sys
import time


def time_ns(loops: int) -> int:
    """The time for one pystone, over a run of `loops`."""
    import misc_pystone

    del sys.modules["misc_pystone"]  # Its arrays go when this returns.
    misc_pystone.Setup()
    began = time.ticks_us()
    misc_pystone.Proc0(loops)
    return time.ticks_diff(time.ticks_us(), began) * 1000 // loops
