"""The command that erases the device. It needs no PIN, as it is the way out of a forgotten one."""

import asyncio
from typing import TYPE_CHECKING

from agent.caller import CABLE
from tools_registry.commands import Command

if TYPE_CHECKING:
    from firmware.attempt import Attempt
    from system.shapes import JsonOut
    from tools_registry.request import Request

REPLY_LEAVES_MS = 100


def reset_commands(attempt: Attempt) -> list[Command]:
    async def restart() -> None:
        await asyncio.sleep_ms(REPLY_LEAVES_MS)
        attempt.restart()

    async def factory_reset(request: Request) -> JsonOut:
        request.choice("confirm", ("erase",))
        attempt.order_factory_reset(request.flag("card", False))
        asyncio.create_task(restart())
        return {"type": "ack"}

    return [Command("factory_reset", CABLE, factory_reset)]
