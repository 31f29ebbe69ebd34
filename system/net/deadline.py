"""Putting an end to a wait."""

import asyncio
import time
from typing import TYPE_CHECKING, Awaitable, Callable, TypeVar

if TYPE_CHECKING:
    Result = TypeVar("Result")

CHECK_MS = 1000


class Deadline:
    """The time at which a wait ends. It ends early once `has_hope` is false."""

    check_ms = CHECK_MS  # How often that is asked.

    def __init__(self, duration_ms: int, has_hope: Callable[[], bool] | None = None) -> None:
        self._has_hope = has_hope
        self.restart(duration_ms)

    def restart(self, duration_ms: int) -> None:
        self.duration_ms = duration_ms
        self._end = time.ticks_add(time.ticks_ms(), duration_ms)

    def left_ms(self) -> int:
        return max(0, time.ticks_diff(self._end, time.ticks_ms()))

    async def run(self, operation: Awaitable[Result]) -> Result:
        """The coroutine's result, or `asyncio.TimeoutError` if the deadline comes first.

        `asyncio.wait_for` wakes its caller by cancelling it, so it can swallow a real cancel or
        deliver one twice. Here the caller only waits on an event, and the operation has left
        the poller by the time this returns: its socket can be closed at once.
        """
        woken = asyncio.Event()
        results: list[Result] = []
        failure: Exception | None = asyncio.TimeoutError()

        async def work() -> None:
            nonlocal failure
            try:
                results.append(await operation)
                failure = None
            except Exception as error:
                failure = error
            woken.set()

        async def alarm() -> None:
            while left_ms := self.left_ms():
                await asyncio.sleep_ms(min(left_ms, self.check_ms) if self._has_hope else left_ms)
                if self._has_hope and not self._has_hope():
                    break
            woken.set()

        tasks = asyncio.create_task(work()), asyncio.create_task(alarm())
        try:
            await woken.wait()
        finally:
            for task in tasks:
                task.cancel()
        if failure:
            raise failure
        return results[0]
