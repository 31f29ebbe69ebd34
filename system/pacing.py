"""Lets a long computation share the processor."""

import asyncio
import time

WORK_MS = 15  # Between chances for other tasks to run.


class Pacer:
    """A computation's share of the loop. Await `rest` after each small piece of work."""

    def __init__(self) -> None:
        self._began = time.ticks_ms()

    async def rest(self) -> None:
        if time.ticks_diff(time.ticks_ms(), self._began) > WORK_MS:
            await asyncio.sleep_ms(0)
            self._began = time.ticks_ms()
