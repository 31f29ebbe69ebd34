"""Runs first, after every reset."""

import _sim

from boards.sim import storage

try:
    storage.mount()
finally:  # A flash that does not mount must not open the REPL.
    if not _sim.option("run"):
        from firmware import recovery

        recovery.start_if_locked("boards.sim.board")
