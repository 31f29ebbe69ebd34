"""Mounts the flash image, and the source tree if it is to run unfrozen."""

import sys

import _sim
import vfs

from boards import flash

_IMPORT_ROOTS = ["/source", "/source/system/shims", "/source/boards/sim/shims"]


def mount() -> None:
    disk = _sim.Disk(str(_sim.option("flash")), flash.BLOCK_BYTES, flash.BLOCKS)
    if not _sim.option("run"):
        flash.finish_reset(disk)
    flash.mount(disk)
    # Frozen modules first, so that a stray file on the flash cannot replace one.
    sys.path[:] = [".frozen", "", "/flash/lib"]
    if tree := _sim.option("source"):
        vfs.mount(vfs.VfsPosix(tree), "/source", readonly=True)
        sys.path[:0] = _IMPORT_ROOTS
        sys.modules.clear()
