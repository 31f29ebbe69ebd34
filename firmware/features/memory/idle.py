"""Consolidation that starts by itself, when the device is idle and there is enough to gain."""

import asyncio
from typing import TYPE_CHECKING, Callable

from system import log
from system.errors import Failure

if TYPE_CHECKING:
    from firmware.features.memory.consolidation import Consolidation

IDLE_S = 3600
PAUSE_S = 24 * 3600  # Between tries, so that a failing model is not paid for over and over.
MIN_NEW_ENTRIES = 10
CHECK_EVERY_MS = 60_000


class IdleConsolidation:
    def __init__(
        self, consolidation: Consolidation, uptime_s: Callable[[], int], may_run: Callable[[], bool]
    ) -> None:
        self._consolidation = consolidation
        self._uptime_s = uptime_s
        self._may_run = may_run
        self._due_s = uptime_s() + IDLE_S
        self._work: asyncio.Task[None] | None = None

    def give_way(self) -> None:
        """To a turn, as a model on the LAN serves one request at a time."""
        self._due_s = max(self._due_s, self._uptime_s() + IDLE_S)
        if self._work:
            self._work.cancel()

    async def run(self) -> None:
        while True:
            await asyncio.sleep_ms(CHECK_EVERY_MS)
            await self.check()

    async def check(self) -> None:
        if self._uptime_s() < self._due_s or not self._may_run():
            return
        self._due_s = self._uptime_s() + IDLE_S
        self._work = asyncio.create_task(self._consolidate())
        try:
            await self._work
        except asyncio.CancelledError:
            log.info("Consolidation gave way to a turn")
        self._work = None

    async def _consolidate(self) -> None:
        try:
            if await self._consolidation.count_new() >= MIN_NEW_ENTRIES:
                self._due_s = self._uptime_s() + PAUSE_S
                done = await self._consolidation.run()
                log.info(f"Consolidated {done['consolidated']} entries into MEMORY.md")
        except (Failure, OSError) as error:
            log.warning(f"The memory was not consolidated: {error}")
