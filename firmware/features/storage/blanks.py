"""Erases flash blocks while nobody waits, so that the next writes need not."""

import asyncio
from typing import Callable

import _flash

BLOCKS = 32  # Each record that is added to a file takes one, so this is a turn of 15 tool steps.
QUIET_MS = 300
_GAP_MS = 20  # After each erase, which holds everything up for 45 ms.


class Blanks:
    """The stock of erased blocks. A write that finds none erases its own."""

    def __init__(self, is_quiet: Callable[[], bool]) -> None:
        self._is_quiet = is_quiet
        self._written = asyncio.Event()

    def notice(self, path: str, only_grew: bool) -> None:
        self._written.set()

    async def run(self) -> None:
        while True:
            self._written.clear()
            await asyncio.sleep_ms(QUIET_MS)
            while not self._written.is_set() and self._is_quiet():
                if _flash.erase_ahead(BLOCKS):
                    await asyncio.sleep_ms(_GAP_MS)
                else:
                    await self._written.wait()
