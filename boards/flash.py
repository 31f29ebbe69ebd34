"""Mounts the LittleFS partition, the same way on every board, and finishes a factory reset."""

import os
from typing import TYPE_CHECKING

import vfs

from system import nvs

if TYPE_CHECKING:
    from _sim import Disk
    from esp32 import Partition

BLOCK_BYTES = 4096
BLOCKS = 992  # 3.875 MiB
_GEOMETRY = {"readsize": 256, "progsize": 256, "lookahead": 128}  # A NOR page; one bit a block.

RESET_ORDER, FLASH_ONLY, WITH_CARD = "factory_reset", b"flash", b"card"  # In NVS.
_RESET_MARK = b"tabclaw is reset"  # At the partition's start, once that is erased.


def finish_reset(partition: Partition | Disk) -> None:
    """Call it before `mount`. If a factory reset was ordered or begun, it ends in a restart."""
    order = nvs.read(RESET_ORDER)
    if not order and _start_of(partition, 0) != _RESET_MARK:
        return
    from boards import erasing

    if order:
        erasing.erase_files(partition)
        if order == WITH_CARD:
            erasing.erase_card()
        partition.writeblocks(0, _RESET_MARK, 0)
    erasing.erase_marks(partition)


def mount(partition: Partition | Disk) -> None:
    """Formats a partition that never held a file system. One that is damaged is left as it is."""
    if not _has_superblock(partition):
        vfs.VfsLfs2.mkfs(partition, **_GEOMETRY)
    vfs.mount(vfs.VfsLfs2(partition, mtime=False, **_GEOMETRY), "/flash")
    os.chdir("/flash")


def _has_superblock(partition: Partition | Disk) -> bool:
    return any(_start_of(partition, block)[8:] == b"littlefs" for block in (0, 1))


def _start_of(partition: Partition | Disk, block: int) -> bytes:
    start = bytearray(16)
    partition.readblocks(block, start, 0)
    return bytes(start)
