"""Mounts the LittleFS partition, the same way on every board."""

import os
from typing import TYPE_CHECKING

import vfs

if TYPE_CHECKING:
    from _sim import Disk
    from esp32 import Partition

BLOCK_BYTES = 4096
BLOCKS = 992  # 3.875 MiB
_GEOMETRY = {"readsize": 256, "progsize": 256, "lookahead": 128}  # A NOR page; one bit a block.


def mount(partition: Partition | Disk) -> None:
    """Formats a partition that never held a file system. One that is damaged is left as it is."""
    if not _has_superblock(partition):
        vfs.VfsLfs2.mkfs(partition, **_GEOMETRY)
    vfs.mount(vfs.VfsLfs2(partition, mtime=False, **_GEOMETRY), "/flash")
    os.chdir("/flash")


def _has_superblock(partition: Partition | Disk) -> bool:
    start = bytearray(16)
    for block in (0, 1):
        partition.readblocks(block, start, 0)
        if start[8:] == b"littlefs":
            return True
    return False
