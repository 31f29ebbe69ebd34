"""Puts the person at the device first, and tells them when someone else asks to look or listen."""

import asyncio
from typing import TYPE_CHECKING

from agent.caller import DEVICE
from agent.hooks import Hook
from channels.events import REMOTE_SENSING

if TYPE_CHECKING:
    from agent.hooks import Call
    from agent.turn import Turn
    from system.events import Events
    from system.net.sockets import Sockets

_SENSES = {"camera": "camera", "mic": "microphone"}  # By the first word of a tool's name.


class DeviceFirst(Hook):
    """The hook that favours the device's own turn, and reports sensing from afar."""

    def __init__(self, sockets: Sockets, events: Events) -> None:
        self._sockets = sockets
        self._events = events

    async def before_turn(self, turn: Turn) -> None:
        if turn.origin == DEVICE:
            self._sockets.favoured = asyncio.current_task()

    async def approve(self, turn: Turn, call: Call) -> None:
        # Here, so that it shows even when a grant or full autonomy asks nobody.
        sense = _SENSES.get(call.name.partition("_")[0])
        if sense and turn.origin != DEVICE:
            turn.emit(REMOTE_SENSING, {"sense": sense, "origin": turn.origin})
