"""Runs on stock MicroPython: mounts the source and the flash, then runs the script of --run."""

import _thread
import sys

import _sim
import vfs

# Each import takes 4 KB of stack here, so the main thread's fixed 80 KB is too little.
STACK_BYTES = 512 * 1024
OURS = ("", "/system/shims", "/boards/sim/shims", "/boards/sim/entry")


def run():
    global has_failed
    try:
        flash = __import__("boards.flash").flash
        flash.mount(_sim.Disk(_sim.option("flash"), flash.BLOCK_BYTES, flash.BLOCKS))
        __import__("_run")
    except BaseException as error:
        sys.print_exception(error)
        has_failed = True
    finally:
        running.release()


vfs.umount("/")
for name in ("source", "generated"):
    vfs.mount(vfs.VfsPosix(_sim.option(name)), "/" + name, readonly=True)
sys.path[:] = ["/source" + folder for folder in OURS] + ["/generated", ".frozen", "", "/flash/lib"]

running, has_failed = _thread.allocate_lock(), False
running.acquire()
_thread.stack_size(STACK_BYTES)
_thread.start_new_thread(run, ())
running.acquire()
sys.exit(int(has_failed))
