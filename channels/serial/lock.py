"""The lock of the USB link: its messages, its log, and Ctrl-C, which leads to the REPL."""

import asyncio
import time
from typing import TYPE_CHECKING

import micropython

from agent.caller import CABLE
from system import log, pin
from system.errors import Failure
from tools_registry.commands import Command

if TYPE_CHECKING:
    from system.shapes import JsonOut
    from tools_registry.request import Request

IDLE_MS = 5 * 60_000
OPEN_TO_ALL = ("hello", "ping", "unlock", "lock", "factory_reset")
_CTRL_C, _NO_CHARACTER = 3, -1


class LinkLock:
    """With a PIN, the link is open from `unlock` until `lock`, a long silence or a restart."""

    def __init__(self) -> None:
        self.is_locked = False
        self._used_at = 0
        self._timer: asyncio.Task[None] | None = None
        self.close()

    def commands(self) -> list[Command]:
        return [
            Command("unlock", CABLE, self._unlock, is_passive=True),
            Command("lock", CABLE, self._lock, is_passive=True),
        ]

    def admit(self, command: str) -> None:
        if command in OPEN_TO_ALL:
            return
        if self.is_locked:
            raise Failure("locked", "The device is locked.", "Send unlock, with its PIN.")
        self._used_at = time.ticks_ms()

    def close(self) -> None:
        """Call it too when the PIN has changed: with none, it leaves the link open."""
        self._set(pin.is_set())

    async def _unlock(self, request: Request) -> JsonOut:
        if pin.is_set():
            pin.check(request.text("pin"))
            self._set(False)
            self._used_at = time.ticks_ms()
            self._timer = asyncio.create_task(self._close_when_idle())
        return {"locked": False}

    async def _lock(self, request: Request) -> JsonOut:
        self.close()
        return {"locked": self.is_locked}

    async def _close_when_idle(self) -> None:
        while (left_ms := IDLE_MS - time.ticks_diff(time.ticks_ms(), self._used_at)) > 0:
            await asyncio.sleep_ms(left_ms)
        self._timer = None
        self.close()

    def _set(self, is_locked: bool) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        if is_locked or self.is_locked:
            micropython.kbd_intr(_NO_CHARACTER if is_locked else _CTRL_C)
        self.is_locked = log.is_withheld = is_locked
