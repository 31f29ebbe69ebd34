"""Runs first, after every reset."""

import _sim

from boards.sim import storage

if _sim.option("calibrate"):
    from boards.sim import calibration

    print(calibration.computer_ns())
    _sim.reset()
if _pystone_ns := _sim.option("device-speed"):
    from boards.sim import calibration

    calibration.start_device_clock(int(_pystone_ns))
try:
    storage.mount()
finally:  # A flash that does not mount must not open the REPL.
    if not _sim.option("run"):
        from firmware import recovery

        recovery.start_if_locked("boards.sim.board")
