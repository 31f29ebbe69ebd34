"""Measures the constants of the simulator's model of a Tab5, boards/sim/port/tab5_costs.h."""

import gc
import os
import time
from typing import TYPE_CHECKING, Callable

from esp32 import Partition

from system import pystone

if TYPE_CHECKING:
    from system.shapes import JsonOut

_PYSTONES = 500
_COPY_BYTES = 512 * 1024  # Twice the cache.
_BLOCK_BYTES = 4096
_ERASE_BLOCK = 6


def of_processor() -> JsonOut:
    gc.collect()
    pystone_ns = pystone.time_ns(_PYSTONES)
    source, target = bytearray(_COPY_BYTES), bytearray(_COPY_BYTES)

    def copy() -> None:
        target[:] = source

    return {"pystone_ns": pystone_ns, "copy_us": _time_us(copy), "copy_bytes": _COPY_BYTES}


def of_collection() -> JsonOut:
    gc.collect()
    return {"collection_us": _time_us(gc.collect), "heap_used": gc.mem_alloc()}


def of_flash() -> JsonOut:
    """On the last block of the spare firmware slot, which is put back as it was."""
    slot = Partition(Partition.RUNNING).get_next_update()
    block = slot.info()[3] // _BLOCK_BYTES - 1
    kept, noise = bytearray(_BLOCK_BYTES), os.urandom(_BLOCK_BYTES)
    read_us = _time_us(lambda: slot.readblocks(block, kept))
    try:
        slot.writeblocks(block, noise)  # A block that is blank may erase sooner.
        both_us = _time_us(lambda: slot.writeblocks(block, noise))
        erase_us = _time_us(lambda: slot.ioctl(_ERASE_BLOCK, block))
    finally:
        slot.writeblocks(block, kept)
    return {"read_us": read_us, "erase_us": erase_us, "write_us": max(0, both_us - erase_us)}


def _time_us(work: Callable[[], object]) -> int:
    began = time.ticks_us()
    work()
    return time.ticks_diff(time.ticks_us(), began)
