"""The command `bench`: the device's side of `tabclaw doctor --bench`."""

import asyncio
import json
import time
from typing import TYPE_CHECKING

import lvgl as lv

from agent.turn import Turn
from firmware.features.diagnostics import constants
from firmware.features.diagnostics.meter import Meter
from memory.scratch import Scratch
from system import files, journal
from system.errors import Failure

if TYPE_CHECKING:
    from firmware.attempt import Attempt
    from memory.conversations import Conversations
    from system.events import Events
    from system.shapes import JsonOut
    from tools_registry.commands import Commands
    from tools_registry.request import Request

OPS = ("processor", "collection", "flash", "start", "stop", "time", "stream", "save")
_TOKEN_CHARS, _TOKEN_MS = 4, 10
_MAX_STREAM_CHARS = 8000
_SAVES = 10
_SCRATCH = files.temporary("/flash/bench")


class Bench:
    def __init__(
        self, attempt: Attempt, commands: Commands, conversations: Conversations, events: Events
    ) -> None:
        self._attempt = attempt
        self._commands = commands
        self._conversations = conversations
        self._events = events
        self._meter: Meter | None = None

    async def run(self, request: Request) -> JsonOut:
        op = request.choice("op", OPS)
        earlier, self._meter = self._meter, None
        result = earlier.stop() if earlier else None
        if op == "stop":
            if not result:
                raise Failure("bad_request", "The meter was not started.")
            return result
        if op == "processor":
            return constants.of_processor()
        if op == "collection":
            return constants.of_collection()
        if op == "flash":
            if self._attempt.is_on_trial:  # The spare slot is then the way back.
                raise Failure("busy", "An update is being tried.", "Try again in a minute.")
            return constants.of_flash()
        meter = self._meter = Meter()
        if op == "start":
            return {}
        try:
            await {"time": self._answer_and_draw, "stream": self._stream, "save": _save}[op](
                request
            )
        finally:
            result = meter.stop()
        return result

    async def _answer_and_draw(self, request: Request) -> None:
        await self._commands.call(request.caller, request.text("name"), request.record("fields"))
        lv.refr_now(None)

    async def _stream(self, request: Request) -> None:
        """Shows a text in the open conversation as a reply would come, and takes it back."""
        text = request.text("text")[:_MAX_STREAM_CHARS]
        pieces = [text[at : at + _TOKEN_CHARS] for at in range(0, len(text), _TOKEN_CHARS)]
        turn = Turn(0, "", Scratch(self._conversations.current_id), self._events, request.caller)
        began = time.ticks_ms()
        try:
            for count, piece in enumerate(pieces):
                early_ms = count * _TOKEN_MS - time.ticks_diff(time.ticks_ms(), began)
                if early_ms > 0:
                    await asyncio.sleep_ms(early_ms)
                turn.add_text(piece)
        finally:
            turn.retract_text()


async def _save(request: Request) -> None:
    """Adds the two records of a tool step to a journal, several times."""
    try:
        for _ in range(2 * _SAVES):
            journal.append(_SCRATCH, json.dumps({"role": "tool", "content": request.text("text")}))
            await asyncio.sleep_ms(0)
    finally:
        files.remove(_SCRATCH)
