"""Runs first, after every reset."""

from esp32 import Partition

from boards import flash, imports

imports.search([".frozen"])
try:
    flash.finish_reset(Partition("vfs"))
    flash.mount(Partition("vfs"))
finally:  # A flash that does not mount must not open the REPL.
    from firmware import recovery

    recovery.start_if_locked("boards.tab5.board")
