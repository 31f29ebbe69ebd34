"""The sign that tells a bystander that a host is driving the device.

It goes by activity, not by a flag that a host could leave set when it crashes.
"""

import asyncio
import time
from typing import TYPE_CHECKING, Callable

from agent.caller import CABLE
from system import text
from tools_registry.commands import Command

if TYPE_CHECKING:
    from system.shapes import JsonOut
    from tools_registry.request import Request

IDLE_MS = 12_000
MAX_LABEL_BYTES = 24


class HostIndicator:
    """The HOST pill. `show` gets the host's label, which may be empty, or None once it lets go."""

    def __init__(self, show: Callable[[str | None], None]) -> None:
        self._show = show
        self._label: str | None = None
        self._active_at = 0
        self._has_begun = asyncio.Event()

    def commands(self) -> list[Command]:
        return [Command("host_takeover", CABLE, self._announce, is_passive=True)]

    async def run(self) -> None:
        while True:
            await self._has_begun.wait()
            while (left_ms := IDLE_MS - time.ticks_diff(time.ticks_ms(), self._active_at)) > 0:
                await asyncio.sleep_ms(left_ms)
            self._has_begun.clear()
            self._set(None)

    def notice(self) -> None:
        self._drive(self._label or "")

    async def _announce(self, request: Request) -> JsonOut:
        if request.flag("active"):
            self._drive(text.one_line(request.text("label", ""), MAX_LABEL_BYTES))
        else:
            self._set(None)
        return {"type": "ack", "active": self._label is not None}

    def _drive(self, label: str) -> None:
        self._active_at = time.ticks_ms()
        self._has_begun.set()
        self._set(label)

    def _set(self, label: str | None) -> None:
        if label != self._label:
            self._label = label
            self._show(label)
