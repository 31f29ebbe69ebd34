"""Who the device is, whether it is alive, and what it is doing."""

import asyncio
from typing import TYPE_CHECKING, Callable

from agent.caller import CABLE
from system import text
from system.events import STATUS
from system.version import VERSION
from tools_registry.commands import Command

if TYPE_CHECKING:
    from agent.agent import Agent
    from channels.serial.line import SerialLine
    from system.clock import Clock
    from system.events import Events
    from system.shapes import JsonOut
    from system.wifi import Wifi
    from tools_registry.request import Request

HEARTBEAT_EVERY_MS = 5000
MAX_STATUS_BYTES = 120


class Presence:
    """The heartbeat, the answers to hello and ping, and a host's subscription to events."""

    def __init__(
        self,
        line: SerialLine,
        identify: Callable[[], JsonOut],
        clock: Clock,
        wifi: Wifi,
        agent: Agent,
        events: Events,
    ) -> None:
        self._line = line
        self._identify = identify
        self._clock = clock
        self._wifi = wifi
        self._agent = agent
        self._events = events
        self._unsubscribe: Callable[[], None] = lambda: None

    def commands(self) -> list[Command]:
        return [
            Command("hello", CABLE, self._hello, is_passive=True),
            Command("ping", CABLE, self._ping, is_passive=True),
            Command("heartbeat", CABLE, self._heartbeat, is_passive=True),
            Command("status", CABLE, self._status),
            Command("subscribe", CABLE, self._subscribe, is_passive=True),
        ]

    async def run(self) -> None:
        while True:
            await asyncio.sleep_ms(HEARTBEAT_EVERY_MS)
            self._line.send(await self._heartbeat(None))

    async def _hello(self, request: Request) -> JsonOut:
        return dict(self._identify(), type="hello", fw=VERSION)

    async def _ping(self, request: Request) -> JsonOut:
        return {"type": "pong"}

    async def _heartbeat(self, request: Request | None) -> JsonOut:
        return {
            "type": "heartbeat",
            "uptime_s": self._clock.uptime_s(),
            "time": self._clock.iso() if self._clock.is_set else None,
            "wifi": self._wifi.state,
            "state": self._agent.state,
        }

    async def _status(self, request: Request) -> JsonOut:
        self._events.emit(STATUS, {"text": text.one_line(request.text("text"), MAX_STATUS_BYTES)})
        return {"type": "ack"}

    async def _subscribe(self, request: Request) -> JsonOut:
        is_wanted = request.flag("enable", True)
        self._unsubscribe()
        if is_wanted:
            self._unsubscribe = self._events.relay(self._forward)
        return {"type": "ack"}

    def _forward(self, kind: str, event: JsonOut) -> None:
        self._line.send(dict(event, kind=kind, type="event"))
