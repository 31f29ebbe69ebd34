"""The pace of loops that have no event to wait for: slower, or still, while the screen sleeps."""

import asyncio
from typing import TYPE_CHECKING

from system.events import SCREEN_SLEEP

if TYPE_CHECKING:
    from system.events import Events, State


class Rest:
    """Follows the screen. Make it at boot, while that is awake."""

    def __init__(self, events: Events) -> None:
        self.is_asleep = False
        self._events = events
        events.on(SCREEN_SLEEP, self._follow)

    async def pause(self, awake_ms: int, asleep_ms: int | None = None) -> None:
        """A pause that begins in sleep ends with it. Without `asleep_ms`, only then."""
        if self.is_asleep:
            await self._events.pause((SCREEN_SLEEP,), asleep_ms)
        else:
            await asyncio.sleep_ms(awake_ms)

    def _follow(self, event: State) -> None:
        self.is_asleep = event["state"] == "asleep"
