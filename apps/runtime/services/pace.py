"""A rate limit that slows an app that calls too often, without failing it."""

import asyncio
import time


class Pace:
    """A token bucket, counted in milliseconds."""

    def __init__(self, burst: int, then_every_ms: int) -> None:
        self._interval_ms = then_every_ms
        self._credit_ms = self._max_credit_ms = burst * then_every_ms
        self._counted_at = time.ticks_ms()

    async def wait(self, cost: int = 1) -> None:
        now = time.ticks_ms()
        earned_ms = abs(time.ticks_diff(now, self._counted_at))
        self._counted_at = now
        self._credit_ms = min(self._credit_ms + earned_ms, self._max_credit_ms)
        self._credit_ms -= cost * self._interval_ms
        if self._credit_ms < 0:
            await asyncio.sleep_ms(-self._credit_ms)
