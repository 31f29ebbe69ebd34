"""A conversation as it happens: JSON lines on a response that stays open.

It starts with the whole view, so the page loses nothing when the stream ends to free its socket.
"""

import asyncio
import time
from typing import TYPE_CHECKING, Awaitable, Callable

from agent.events import TEXT
from memory.conversations import SESSIONS_CHANGED
from system import jsontext
from tools_registry.approvals import APPROVAL_REQUESTED, APPROVAL_RESOLVED

if TYPE_CHECKING:
    from channels.lan.routes import HttpRequest
    from channels.people import People
    from system.events import Events
    from system.shapes import JsonOut

MAX_OPEN_MS = 60_000
MAX_UNSENT_PIECES = 256
_GATHER_MS = 40
_BEAT_MS = 8000  # A device that has lost power closes nothing, so the page listens for silence.


class Live:
    """A Microdot response body. `view` gives all that the page shows of the work in hand."""

    def __init__(
        self,
        request: HttpRequest,
        events: Events,
        people: People,
        session_id: int,
        view: Callable[[], Awaitable[JsonOut]],
    ) -> None:
        self._client = request.stream
        self._client.is_open_ended = True
        self._person = request.g.person
        self._people = people
        self._session_id = session_id
        self._view = view
        self._is_stale = True
        self._pieces: list[str] = []
        self._opened = time.ticks_ms()
        self.close = events.relay(self._on_event)

    def __aiter__(self) -> "Live":
        return self

    async def __anext__(self) -> str:
        began = time.ticks_ms()
        while self._is_wanted():
            if self._is_stale:
                self._is_stale, self._pieces = False, []
                return jsontext.dumps({"view": await self._view()}) + "\n"
            if self._pieces:
                text, self._pieces = "".join(self._pieces), []
                return jsontext.dumps({"text": text}) + "\n"
            if time.ticks_diff(time.ticks_ms(), began) > _BEAT_MS:
                return '{"text":""}\n'
            await asyncio.sleep_ms(_GATHER_MS)
        raise StopAsyncIteration

    def _is_wanted(self) -> bool:
        is_fresh = time.ticks_diff(time.ticks_ms(), self._opened) < MAX_OPEN_MS
        is_there = not (self._client.is_asked_to_leave or self._client.has_left())
        return is_fresh and is_there and self._person in self._people.all

    def _on_event(self, kind: str, event: JsonOut) -> None:
        is_ours = event.get("session_id") == self._session_id
        if is_ours and kind == TEXT and len(self._pieces) < MAX_UNSENT_PIECES:
            self._pieces.append(str(event["text"]))
        elif is_ours or kind in (APPROVAL_REQUESTED, APPROVAL_RESOLVED, SESSIONS_CHANGED):
            self._is_stale = True
