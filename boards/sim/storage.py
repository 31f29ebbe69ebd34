"""Mounts the flash image, and the source tree if it is to run unfrozen."""

import sys

import _sim
import vfs

from boards import flash, imports

_IMPORT_ROOTS = ["/source", "/source/system/shims", "/source/boards/sim/shims"]


def mount() -> None:
    disk = _sim.Disk(str(_sim.option("flash")), flash.BLOCK_BYTES, flash.BLOCKS)
    if not _sim.option("run"):
        flash.finish_reset(disk)
    flash.mount(disk)
    roots = [".frozen"]
    if tree := _sim.option("source"):
        vfs.mount(vfs.VfsPosix(tree), "/source", readonly=True)
        roots[:0] = _IMPORT_ROOTS
        sys.modules.clear()
    imports.search(roots)
