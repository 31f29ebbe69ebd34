"""The debounced edges of one input. It sleeps until an interrupt."""

import asyncio
from typing import Callable

from machine import Pin

from apps.runtime.services.pace import Pace

BURST, THEN_EVERY_MS = 20, 250  # Of edges. Those in between count as one, or as none.
MAX_BOUNCES = 20  # Debounce times in a row with an edge. Past them, the input is unsteady.
UNSTEADY_REST_MS = 1000


class Watcher:
    """Calls each of `listeners` with a new level, once that has held for `debounce_ms`.

    An interrupt switches itself off, so an input that oscillates costs one for each look.
    """

    def __init__(self, pin: Pin, level: int, on_interrupt: Callable[[], None]) -> None:
        self.level = level
        self.debounce_ms = 0
        self.listeners: list[Callable[[int], object]] = []
        self._pin = pin
        self._on_interrupt = on_interrupt
        self._bounces = 0
        self._moved = asyncio.ThreadSafeFlag()
        self._task = asyncio.create_task(self._follow())

    @property
    def is_unsteady(self) -> bool:
        return self._bounces > MAX_BOUNCES

    def look(self) -> None:
        """For an edge whose interrupt may have been lost."""
        if self._pin.value() != self.level and not self._bounces:
            self._moved.set()

    def close(self) -> None:
        self._task.cancel()
        self._pin.irq(None)

    def _interrupted(self, pin: Pin) -> None:
        pin.irq(None)
        self._moved.set()
        self._on_interrupt()

    async def _follow(self) -> None:
        pace = Pace(BURST, THEN_EVERY_MS)
        while True:
            if (level := await self._settled()) != self.level:
                self.level = level
                for listener in tuple(self.listeners):
                    listener(level)
                await pace.wait()
            await self._moved.wait()

    async def _settled(self) -> int:
        """It leaves the interrupt on."""
        while True:
            self._bounces += 1
            if self.is_unsteady:
                await asyncio.sleep_ms(UNSTEADY_REST_MS)
            self._moved.clear()
            self._pin.irq(self._interrupted, Pin.IRQ_RISING | Pin.IRQ_FALLING)
            level = self._pin.value()
            await asyncio.sleep_ms(self.debounce_ms)
            if self._pin.value() == level and not self._moved.state:
                self._bounces = 0
                return 1 if level else 0
