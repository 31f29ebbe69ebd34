"""Waits that end at an event or at a time, whichever comes first."""

import asyncio
from typing import Callable

_POLL = 3  # The request with which select.poll asks a stream.


async def wait(signal: asyncio.Event | asyncio.ThreadSafeFlag, limit_ms: int | None) -> None:
    """The time running out sets `signal` too. Unlike `asyncio.wait_for`, it loses no cancel."""

    async def ring(after_ms: int) -> None:
        await asyncio.sleep_ms(after_ms)
        signal.set()

    alarm = None if limit_ms is None else asyncio.create_task(ring(limit_ms))
    try:
        await signal.wait()
    finally:
        if alarm:
            alarm.cancel()


class Condition(asyncio.ThreadSafeFlag):
    """A flag that is also set while `holds()`. The loop asks whenever it has woken or run a task.

    So `holds` must be quick and must not raise, and only a task or an interrupt may make it true.
    """

    def __init__(self, holds: Callable[[], object]) -> None:
        super().__init__()
        self._holds = holds

    def ioctl(self, request: int, wanted: int) -> int:
        if request != _POLL:
            return -1
        return wanted if self.state or self._holds() else 0
