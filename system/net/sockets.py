"""Shares out the device's ten sockets, and keeps the last one for the screen's own chat."""

import asyncio
from typing import Callable

from system.net.deadline import Deadline
from system.net.errors import NetError

TOTAL = 10  # ESP-IDF's limit, listeners included.
MAX_STANDING = TOTAL - 2  # Leaves the screen's, and one for all brief uses to take turns on.
_RESERVE_TIMEOUT_MS = 60_000
_POLL_MS = 10


class Sockets:
    def __init__(self, shared: int = TOTAL - 1) -> None:
        self.favoured: object = None  # The one task that may take more than `shared`.
        self.in_use = 0
        self.close_idle: Callable[[], None] = lambda: None  # Gives back one that is merely kept.
        self.close_optional: Callable[[], None] = lambda: None  # Releases one that can be spared.
        self._shared = shared
        self._standing = 0
        self._waiting: list[Deadline] = []
        self._joined = asyncio.Event()

    @property
    def is_wanted(self) -> bool:
        """Whether someone waits, so that a holder with nothing to do should let go."""
        return bool(self._waiting)

    @property
    def can_reserve(self) -> bool:
        return self._standing < MAX_STANDING

    @property
    def is_favouring(self) -> bool:
        return self.favoured is not None and self.favoured is asyncio.current_task()

    async def until_wanted(self) -> None:
        while not self._waiting:
            self._joined.clear()
            await self._joined.wait()

    async def take(self, deadline: Deadline) -> None:
        """First come first served, but the favoured task goes ahead."""
        is_favoured = self.is_favouring
        limit = self._shared + is_favoured
        self._waiting.append(deadline)
        self._joined.set()
        try:
            while True:
                if is_favoured or self._waiting[0] is deadline:
                    if self.in_use >= limit:
                        self.close_idle()
                    if self.in_use < limit:
                        self.in_use += 1
                        return
                if not deadline.left_ms():
                    raise NetError("timeout", "All of the device's sockets stayed busy.")
                await asyncio.sleep_ms(_POLL_MS)
        finally:
            self._waiting.remove(deadline)

    def give_back(self) -> None:
        self.in_use -= 1

    async def reserve(self, count: int) -> None:
        """Takes sockets for as long as a service runs."""
        self._add_standing(count)
        taken = 0
        try:
            while taken < count:
                await self.take(Deadline(_RESERVE_TIMEOUT_MS))
                taken += 1
        except BaseException:
            self._standing -= count
            self.in_use -= taken
            raise

    def keep(self) -> None:
        """Reserves the socket that the caller has taken, and is about to give back."""
        self._add_standing(1)
        self.in_use += 1

    def release(self, count: int) -> None:
        self._standing -= count
        self.in_use -= count

    def _add_standing(self, count: int) -> None:
        if self._standing + count > MAX_STANDING:
            self.close_optional()
        if self._standing + count > MAX_STANDING:
            raise NetError("connect", "The device has no socket left. Turn another channel off.")
        self._standing += count
