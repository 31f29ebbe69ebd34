"""What stands in for the REPL on a device with a PIN, once even safe mode has failed."""

import asyncio
import os
from typing import TYPE_CHECKING

from agent.caller import CABLE
from channels.serial.line import SerialLine
from firmware.commands.factory_reset import reset_commands
from system.version import VERSION
from tools_registry.commands import Command, Commands

if TYPE_CHECKING:
    from firmware.attempt import Attempt
    from system.shapes import JsonOut
    from tools_registry.request import Request


def serve(attempt: Attempt) -> None:
    """Takes the PIN or a factory reset. Ends only by Ctrl-C, which works after the PIN."""
    commands, boot_id = Commands(), os.urandom(4).hex()
    line = SerialLine(commands)

    async def hello(request: Request) -> JsonOut:
        return {"type": "hello", "fw": VERSION, "boot_id": boot_id, "locked": line.lock.is_locked}

    commands.add([Command("hello", CABLE, hello)] + line.lock.commands() + reset_commands(attempt))
    asyncio.run(line.run())
