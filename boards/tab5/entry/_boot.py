"""Runs first, after every reset."""

import sys

from esp32 import Partition

from boards import flash

# Frozen modules first, so that a stray file on the flash cannot replace one.
sys.path[:] = [".frozen", "", "/flash/lib"]
try:
    flash.finish_reset(Partition("vfs"))
    flash.mount(Partition("vfs"))
finally:  # A flash that does not mount must not open the REPL.
    from firmware import recovery

    recovery.start_if_locked("boards.tab5.board")
