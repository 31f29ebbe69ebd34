"""Keeps room on the flash: erases, packs and moves conversations, or else warns the owner."""

import asyncio
import time
from typing import TYPE_CHECKING, Callable

from firmware.features.storage import eraser, mover
from firmware.features.storage.declared import STORAGE_FREED, STORAGE_LOW
from firmware.features.storage.mover import LOW_BYTES
from firmware.features.storage.packer import Packer
from memory import months
from system import files, log
from system.errors import HardwareError, explain

if TYPE_CHECKING:
    from memory.store import Store
    from system.card import Card
    from system.clock import Clock
    from system.events import Events

CRITICAL_BYTES = 128 * 1024
_SETTLE_MS = 2000  # Counting free blocks walks the whole file system, so writes share one count.
_LOOK_EVERY_MS = 30_000  # Asking an empty slot stalls the loop.
_ADVICE = "Delete some conversations, notes or apps."


class Space:
    """It works only while `is_busy` is false."""

    def __init__(
        self, store: Store, card: Card, clock: Clock, events: Events, is_busy: Callable[[], bool]
    ) -> None:
        self._store = store
        self._card = card
        self._clock = clock
        self._events = events
        self._is_busy = is_busy
        self._packer = Packer(store, card, self._quiet)
        self._stirred = asyncio.Event()
        self._task: object = None
        self._advice = _ADVICE
        self._warned_below: int | None = None
        self._has_told_of_moving = False
        self._joined_on = ""
        self._looked_ms: int | None = None
        self._tried: set[tuple[int, str]] = set()  # Deleted conversations, and where they were.
        self._failed_with_free: int | None = None

    def try_again(self) -> None:
        """Whatever failed or was out of reach may not be now."""
        self._tried, self._failed_with_free = set(), None
        self._stirred.set()

    def stir(self, path: str, only_grew: bool) -> None:
        """Its own writes do not count, or work that fails would start itself again."""
        if asyncio.current_task() is not self._task:
            self._stirred.set()

    async def run(self) -> None:
        self._task = asyncio.current_task()
        while True:
            await asyncio.sleep_ms(_SETTLE_MS)
            await self._quiet()
            self._stirred.clear()
            await self.tend()
            await self._stirred.wait()

    async def tend(self) -> None:
        """Does all that is due."""
        if self._store.erasing and self._card.state != "ready":
            self._look_for_card()
        await self._attempt_work()
        await self._make_room()
        if _free() < LOW_BYTES:
            self._warn()
        else:
            self._warned_below = None

    def _look_for_card(self) -> None:
        now = time.ticks_ms()
        if self._looked_ms is None or abs(time.ticks_diff(now, self._looked_ms)) > _LOOK_EVERY_MS:
            self._looked_ms = now
            self._card.check()

    async def _attempt_work(self) -> None:
        """What failed waits for more room or a card, so that it does not wear the flash out."""
        erasing = self._store.erasing
        doomed = {(id, place) for id in erasing for place in erasing[id]}
        if self._failed_with_free is not None:
            if _free() <= self._failed_with_free and doomed <= self._tried:
                return
            self._tried, self._failed_with_free = set(), None
        is_new, self._tried = bool(doomed - self._tried), doomed
        try:
            if is_new:
                await eraser.erase(self._store, self._card, self._make_room)
            await self._packer.pack(self._make_room)
            if self._clock.is_set and (today := self._clock.iso()[:10]) != self._joined_on:
                await months.join_before(today)
                self._joined_on = today
        except (OSError, MemoryError) as error:
            if isinstance(error, OSError):
                self._failed_with_free = _free()
            log.warning("Old chats could not be tidied. " + explain(error).message)

    async def _quiet(self) -> None:
        await asyncio.sleep_ms(0)
        while self._is_busy():
            await asyncio.sleep_ms(_SETTLE_MS)

    async def _make_room(self) -> None:
        if _free() >= LOW_BYTES:
            return
        self._advice = _ADVICE
        try:
            moved = await mover.move_oldest(self._store.ledger, self._card)
        except HardwareError as error:
            is_absent = error.code == "no_card"
            self._advice = (
                "Insert an SD card for old chats, or delete some." if is_absent else error.message
            )
            return
        if moved and not self._has_told_of_moving:
            self._has_told_of_moving = True
            message = "Moved old chats to the SD card, to free storage."
            log.info(message)
            self._events.emit(STORAGE_FREED, {"text": message, "moved": moved})

    def _warn(self) -> None:
        """Once when the flash is low, and once more when it is nearly full."""
        free = _free()
        below = CRITICAL_BYTES if free < CRITICAL_BYTES else LOW_BYTES
        if self._warned_below is None or below < self._warned_below:
            self._warned_below = below
            message = f"Storage is running low: {free // 1024} KB left. {self._advice}"
            log.warning(message)
            self._events.emit(STORAGE_LOW, {"text": message, "free_bytes": free})


def _free() -> int:
    return files.free_bytes("/flash")
