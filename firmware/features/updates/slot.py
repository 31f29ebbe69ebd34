"""The slot that is not running, to which an image is written a block at a time."""

import asyncio
import hashlib
from typing import TYPE_CHECKING, Callable

from esp32 import Partition

from system.errors import Failure

if TYPE_CHECKING:
    from firmware.features.updates.feed import Release
    from system.net.response import Response

BLOCK_BYTES = 4096
SILENCE_MS = 30_000
_ERASE_BLOCK = 6


class SpareSlot:
    """The other slot. Its first block is written last, once the image has matched its hash.

    The bootloader falls back on any image that is whole, so none may be whole but unverified.
    """

    def __init__(self, release: Release, report: Callable[[int], None]) -> None:
        self._partition = Partition(Partition.RUNNING).get_next_update()
        _, _, _, capacity, self.label, _ = self._partition.info()
        if not 0 < release.size <= capacity:
            raise Failure(
                "too_large", f"The image has {release.size:,} bytes, and a slot holds {capacity:,}."
            )
        self._release = release
        self._report = report
        self._first_block = bytearray(BLOCK_BYTES)
        self._block = bytearray(BLOCK_BYTES)

    async def receive(self, response: Response) -> None:
        size = self._release.size
        self._erase_start()
        await asyncio.sleep_ms(0)
        for start in range(0, size, BLOCK_BYTES):
            block = self._block if start else self._first_block
            await self._fill(block, start, response)
            if start:
                await self._write(start // BLOCK_BYTES, block)
            await self._step(start)
        if await response.read(1):
            raise Failure("tampered", "The image is longer than the one that was signed.")

    async def verify(self) -> None:
        """Hashes what the flash really holds, not what was sent to it."""
        size, digest = self._release.size, hashlib.sha256()
        for start in range(0, size, BLOCK_BYTES):
            if start:
                self._partition.readblocks(start // BLOCK_BYTES, self._block)
            digest.update(memoryview(self._block if start else self._first_block)[: size - start])
            await self._step(start)
        if digest.digest().hex() != self._release.sha256:
            raise Failure("tampered", "The image is not the one that was signed.")

    def switch(self) -> None:
        """Makes it the image that boots next, on trial."""
        self._partition.writeblocks(0, self._first_block)
        self._partition.readblocks(0, self._block)
        try:
            if self._block != self._first_block:
                raise Failure("storage", "The flash did not keep the image as it was written.")
            self._partition.set_boot()
        except Exception as error:
            self._erase_start()
            if isinstance(error, OSError):
                raise Failure("unbootable", "The image is signed, but this device cannot boot it.")
            raise

    def _erase_start(self) -> None:
        self._partition.ioctl(_ERASE_BLOCK, 0)

    async def _write(self, number: int, block: bytearray) -> None:
        """The erase is as long as anything may hold the loop, so it has a turn to itself."""
        await asyncio.sleep_ms(0)
        self._partition.ioctl(_ERASE_BLOCK, number)
        await asyncio.sleep_ms(0)
        self._partition.writeblocks(number, block, 0)

    async def _fill(self, block: bytearray, start: int, response: Response) -> None:
        size, filled = self._release.size, 0
        wanted = min(BLOCK_BYTES, size - start)
        response.deadline.restart(SILENCE_MS)
        while filled < wanted:
            piece = await response.read(wanted - filled)
            if not piece:
                raise Failure(
                    "truncated", f"The image ended after {start + filled:,} of {size:,} bytes."
                )
            block[filled : filled + len(piece)] = piece
            filled += len(piece)

    async def _step(self, start: int) -> None:
        size = self._release.size
        self._report(min(size, start + BLOCK_BYTES) * 100 // size)
        await asyncio.sleep_ms(0)
