"""The watchdog's feeding from the event loop, and the commands restart and safe_mode."""

import asyncio
from typing import TYPE_CHECKING

import _watchdog

from agent.caller import CABLE
from system.events import BOOTED, ERROR
from tools_registry.commands import Command

if TYPE_CHECKING:
    from firmware.parts import SafeParts
    from system.shapes import JsonOut
    from tools_registry.request import Request

FEED_EVERY_MS = 5000  # A sixth of its patience.
PROVEN_AFTER_FEEDS = 12
REPLY_LEAVES_MS = 100


def attach(parts: SafeParts) -> None:
    attempt = parts.attempt
    parts.board.reset = attempt.restart  # A restart that was meant is no failed boot.

    async def feed() -> None:
        feeds = 0
        while True:
            await asyncio.sleep_ms(FEED_EVERY_MS)
            _watchdog.feed()
            feeds += 1
            if feeds == PROVEN_AFTER_FEEDS:
                attempt.prove()

    async def restart(safe_mode: bool) -> None:
        await asyncio.sleep_ms(REPLY_LEAVES_MS)
        attempt.restart(safe_mode)

    async def safe_mode(request: Request) -> JsonOut:
        is_wanted = request.flag("enable", attempt.is_safe)
        if is_wanted != attempt.is_safe:
            asyncio.create_task(restart(is_wanted))
        return {
            "type": "safe_mode",
            "ok": True,
            "active": attempt.is_safe,
            "restarting": is_wanted != attempt.is_safe,
            "failed_boots": attempt.failures,
            "reason": attempt.reason,
        }

    async def restart_normally(request: Request) -> JsonOut:
        asyncio.create_task(restart(False))
        return {"type": "ack"}

    def explain_restart() -> None:
        if attempt.reason and not attempt.is_safe:
            parts.events.emit(ERROR, {"text": "The device had to restart. " + attempt.reason})

    parts.events.after((BOOTED,), explain_restart)
    parts.commands.add(
        [Command("restart", CABLE, restart_normally), Command("safe_mode", CABLE, safe_mode)]
    )
    parts.serve("watchdog", feed())
