"""Two stand-ins for the model in the device's own chat: a host on USB, and an echo for tests."""

import asyncio
from typing import TYPE_CHECKING

from agent.agent import MAX_TEXT_BYTES
from agent.caller import CABLE
from agent.events import TURN_FINISHED
from agent.turn import TurnFailed
from system import keys, text
from system.errors import Failure
from system.events import SETTINGS_CHANGED
from tools_registry.commands import Command
from ui import icons, theme
from ui.banners import Banner

if TYPE_CHECKING:
    from agent.agent import Agent
    from agent.events import TurnFinished
    from agent.turn import Turn
    from channels.serial.line import SerialLine
    from firmware.parts import Parts
    from memory.messages import Message
    from system.events import Events
    from system.settings import Settings
    from system.shapes import JsonOut
    from tools_registry.request import Request

SILENCE_S = 120
MAX_STATE_BYTES = 60
_LOOK_EVERY_MS = 50


def attach(parts: Parts) -> None:
    settings = parts.settings

    def offer_a_way_back(event: TurnFinished) -> None:
        """The mode outlasts a restart, and the computer that set it may be long gone."""
        if event["outcome"] != "done" and not settings[keys.STANDALONE]:
            text, title = "Tap to use the model instead.", "Chat is tethered to USB"
            banner = Banner(icons.MODEL, theme.WARNING, text, title, untether)
            parts.shell.banners.show("tether", banner)

    def untether() -> None:
        settings.set(keys.STANDALONE.key, True)

    parts.commands.add(Tether(parts.serial, parts.agent, settings, parts.events).commands())
    parts.events.on(TURN_FINISHED, offer_a_way_back)


class Tether:
    """Chooses what answers in the device's own chat, and carries a host's answer."""

    def __init__(self, line: SerialLine, agent: Agent, settings: Settings, events: Events) -> None:
        self._line = line
        self._agent = agent
        self._settings = settings
        self._is_echoing = False  # Until the next restart.
        self._asking: Turn | None = None
        self._answer = ""
        self._choose()
        events.after((SETTINGS_CHANGED,), self._choose)

    def commands(self) -> list[Command]:
        return [
            Command("mode", CABLE, self._mode),
            Command("chat_test_mode", CABLE, self._test_mode),
            Command("chat_status", CABLE, self._status),
            Command("chat_response", CABLE, self._response),
        ]

    def _choose(self) -> None:
        host = None if self._settings[keys.STANDALONE] else self._ask_host
        self._agent.stand_in = _echo if self._is_echoing else host

    async def _mode(self, request: Request) -> JsonOut:
        if request.has("standalone"):
            self._settings.set(keys.STANDALONE.key, request.flag("standalone"))
        return {"type": "mode_ack", "ok": True, "standalone": int(self._settings[keys.STANDALONE])}

    async def _test_mode(self, request: Request) -> JsonOut:
        was_enabled, self._is_echoing = self._is_echoing, request.flag("enable")
        self._choose()
        return {"type": "ack", "enabled": self._is_echoing, "was_enabled": was_enabled}

    async def _ask_host(self, turn: Turn) -> Message:
        self._asking, self._answer = turn, ""
        turn.enter("Waiting for the computer")
        asked = {"id": turn.request_id, "session_id": turn.session_id}
        self._line.send(asked | {"type": "chat_request", "text": turn.request})
        try:
            while not self._answer:
                if turn.stalled_ms > SILENCE_S * 1000:
                    raise TurnFailed(f"The computer on USB did not answer in {SILENCE_S} s.")
                await asyncio.sleep_ms(_LOOK_EVERY_MS)
        finally:
            self._asking = None
            if not self._answer:
                self._line.send(asked | {"type": "chat_done", "ok": False})
        return _said(turn, self._answer)

    async def _status(self, request: Request) -> JsonOut:
        turn = self._turn(request)
        turn.enter(text.one_line(request.text("state"), MAX_STATE_BYTES) or turn.phase)
        return {"type": "ack"}

    async def _response(self, request: Request) -> JsonOut:
        turn, answer = self._turn(request), request.text("text")
        if not answer.strip() or len(answer.encode()) > MAX_TEXT_BYTES:
            raise Failure("bad_request", f"text must have 1 to {MAX_TEXT_BYTES} bytes.")
        self._answer = answer
        while not turn.outcome:
            await asyncio.sleep_ms(_LOOK_EVERY_MS)
        is_shown = turn.outcome == "done"
        return {"type": "chat_done", "ok": is_shown, "id": turn.request_id}

    def _turn(self, request: Request) -> Turn:
        id = request.integer("id")
        if not self._asking or self._asking.request_id != id:
            raise Failure("no_such_request", f"No chat_request {id} waits for an answer.")
        return self._asking


async def _echo(turn: Turn) -> Message:
    return _said(turn, "echo: " + turn.request)


def _said(turn: Turn, reply: str) -> Message:
    turn.add_text(reply)
    return {"role": "assistant", "content": reply}
