"""Seals the secrets that an earlier release stored, and overwrites their old copies.

LittleFS never writes in place. So a file's earlier contents stay in freed blocks or, if it is
small, in its folder's log. Both are overwritten through the file system, which keeps this safe
at a power cut. The next boot then starts again.
"""

import asyncio
import os
import time
from typing import Iterable

from system import files, log, sealed
from system.stored import SYSTEM

# A folder's log is pairs of blocks, of at most 16 commits each. Every round makes two or more.
_ROUNDS_PER_NAME = 17
_BLOCK_BYTES = 4096
_FILLER_BYTES = 1024  # Too large for the log, so each version takes a block and erases it.


async def seal_all(stored: Iterable[sealed.Sealed]) -> None:
    open(sealed.UNFINISHED, "ab").close()
    for each in stored:
        files.remove(files.temporary(each.path))
        record = each.load()
        if each.path in sealed.plain:
            each.save(record)
        await asyncio.sleep_ms(0)
    await _overwrite_log()
    # Blocks are given out in a circle, but one that was freed lately is passed over once.
    await _overwrite_free_blocks()
    await _overwrite_free_blocks()
    os.remove(sealed.UNFINISHED)
    log.info("The secrets are sealed, and their old copies are overwritten.")


async def _overwrite_log() -> None:
    """A name that begins with another is logged in the same pair of blocks as that one."""
    for name in files.names(SYSTEM):
        neighbour = files.temporary(f"{SYSTEM}/{name}.next")
        for _ in range(_ROUNDS_PER_NAME):
            began = time.ticks_ms()
            open(neighbour, "wb").close()
            os.remove(neighbour)
            await _rest(began)


async def _overwrite_free_blocks() -> None:
    filler = bytes(_FILLER_BYTES)
    for _ in range(files.free_bytes(SYSTEM, with_reserve=True) // _BLOCK_BYTES + 2):
        began = time.ticks_ms()
        with open(sealed.UNFINISHED, "wb") as file:
            file.write(filler)
        await _rest(began)


async def _rest(began: int) -> None:
    """An erase stops the processor, so the other tasks get as long again."""
    await asyncio.sleep_ms(time.ticks_diff(time.ticks_ms(), began))
