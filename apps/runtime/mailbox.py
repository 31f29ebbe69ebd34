"""The firmware's end of an app VM's mailbox, paced so that a talkative app cannot starve it."""

import asyncio
import random
import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from _appvm import Slot

# As in drivers/appvm/core/link.h.
CALL, READ, PRINT, PLACE, FINISHED, CRASHED = b"c", b"r", b"p", b"w", b"f", b"x"
MAX_MESSAGE_BYTES = 96 * 1024  # A whole file in base64, or a chart's day.

# The calls of one handler are served in a burst, so that no frame shows half of its changes.
LINGER_US = 1000
BURST_MS = 10
REST_MS = 10


class Mailbox:
    """One run's messages. Making it starts the VM."""

    def __init__(self, slot: Slot, file_name: str, source: bytes, is_compile_only: bool) -> None:
        self.slot = slot
        self._reader = asyncio.StreamReader(slot)
        self._burst_began = time.ticks_ms()
        slot.start(file_name, source, random.getrandbits(30), is_compile_only)

    async def receive(self) -> tuple[bytes, bytes]:
        """A kind and a body. A body past the limit is cut one byte beyond it."""
        if time.ticks_diff(time.ticks_ms(), self._burst_began) >= BURST_MS:
            await asyncio.sleep_ms(REST_MS)
            self.begin_burst()
        self.slot.linger(LINGER_US)
        message = self.slot.read(MAX_MESSAGE_BYTES + 2)
        if message is None:
            message = await self._reader.read(MAX_MESSAGE_BYTES + 2)
            self.begin_burst()
        return message[:1], message[1:]

    def begin_burst(self) -> None:
        """Call it once other tasks have had their turn."""
        self._burst_began = time.ticks_ms()
