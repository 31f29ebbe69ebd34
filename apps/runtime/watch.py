"""The watch for an app that does not come back to its events."""

import asyncio
import time
from typing import Any, Awaitable, Callable

STUCK_MS = 4000
COUNTED_MS = 250  # Of a wait that is excused, so that a loop of failing requests is found too.


class Watch:
    """One run's time at work. While the app rests, nothing wakes for it."""

    def __init__(self) -> None:
        self._since: int | None = time.ticks_ms()
        self._is_excused = False
        self._changed = asyncio.Event()

    def work(self) -> None:
        self._since = time.ticks_ms()
        self._changed.set()

    def rest(self) -> None:
        self._since = None

    async def excuse(self, wait: Awaitable[Any]) -> Any:
        began, self._is_excused = time.ticks_ms(), True
        try:
            return await wait
        finally:
            self._is_excused = False
            if self._since is not None:
                excused_ms = time.ticks_diff(time.ticks_ms(), began) - COUNTED_MS
                self._since = time.ticks_add(self._since, max(0, excused_ms))
                self._changed.set()

    async def run(self, on_stuck: Callable[[], None]) -> None:
        while True:
            self._changed.clear()
            if self._since is None or self._is_excused:
                await self._changed.wait()
            elif (left_ms := STUCK_MS - time.ticks_diff(time.ticks_ms(), self._since)) > 0:
                await asyncio.sleep_ms(left_ms)
            else:
                self.rest()  # It is told once for each handler.
                on_stuck()
