"""Shows in a chat that the agent is at work, and its reply as far as it is written."""

import asyncio
import time
from typing import TYPE_CHECKING, Awaitable, Callable, Protocol

from agent.events import MESSAGE
from channels.channel import ChannelError, Follower
from channels.link import Outgoing
from channels.receipt_lines import unmarked
from system import log, text, waiting
from system.net import NetError

if TYPE_CHECKING:
    from agent.events import WholeMessage
    from agent.turn import Turn
    from channels.link import Link
    from channels.services.formatting import Text

    class Service(Protocol):
        """What it uses of a ChatService."""

        link: Link
        max_text_bytes: int
        working_every_s: int
        edit_every_ms: int

        async def set_working(self, chat: str, is_working: bool) -> None: ...
        async def texts(self, markdown: str) -> list[Text]: ...
        async def write(self, chat: str, text: Text, draft: str) -> str: ...


CURSOR = " ▍"
MAX_DRAFTS = 18  # Of one request. Each waits a fifth longer than the last, so they span 2 minutes.
_LOOK_EVERY_MS = 500


class Progress(Follower):
    """One request's. Whatever the service refuses is given up, as the reply does not need it."""

    def __init__(self, service: Service, chat: str, turn: Callable[[], Turn | None]) -> None:
        self._service = service
        self._chat = chat
        self._turn = turn
        self._draft = ""  # The id of the message that is being edited.
        self._shown = ""
        self._said = ""  # The whole of it, once the model has gone on to a tool.
        self._drafts_left = MAX_DRAFTS if service.edit_every_ms else 0
        self._is_ending = False
        self._woken, self._at_rest, self._closed = asyncio.Event(), asyncio.Event(), asyncio.Event()
        asyncio.create_task(self._run())

    async def hand_over(self) -> str:
        self._end()
        await self._at_rest.wait()
        draft, self._draft = self._draft, ""
        return draft

    def close(self) -> None:
        self._end()
        self._closed.set()

    def _end(self) -> None:
        self._is_ending = True
        self._woken.set()

    async def _run(self) -> None:
        service = self._service
        unsubscribe = service.link.events.on(MESSAGE, self._note_said)
        try:
            await self._follow()
        finally:
            unsubscribe()
            self._at_rest.set()
        await self._closed.wait()
        await self._settle(self._shown)  # The request was stopped.
        if service.working_every_s:
            await self._try(service.set_working(self._chat, False))

    async def _follow(self) -> None:
        service, clock = self._service, self._service.link.clock
        has_indicator, renew_at_s = bool(service.working_every_s), 0
        every_ms, edited = service.edit_every_ms, time.ticks_ms()
        while not self._is_ending:
            self._woken.clear()
            turn = self._turn()
            is_working = not (turn and turn.is_waiting_for_user)
            is_due = self._drafts_left and time.ticks_diff(time.ticks_ms(), edited) >= every_ms
            if has_indicator and is_working and clock.uptime_s() >= renew_at_s:
                renew_at_s = clock.uptime_s() + service.working_every_s
                has_indicator = await self._try(service.set_working(self._chat, True))
            elif turn and is_due:
                words = text.clip(unmarked(turn.text).strip(), service.max_text_bytes * 3 // 4)
                if words != self._shown:
                    await self._show(words)
                    every_ms, edited = every_ms * 6 // 5, time.ticks_ms()
            await waiting.wait(self._woken, _LOOK_EVERY_MS)
            if self._said:
                await self._settle(self._said)

    async def _show(self, words: str) -> None:
        async def write() -> None:
            draft = (await self._service.texts(words + CURSOR))[0]
            draft.is_draft = True
            self._draft = await self._service.write(self._chat, draft, self._draft)

        self._shown = words
        self._drafts_left = self._drafts_left - 1 if await self._try(write()) else 0

    def _note_said(self, message: WholeMessage) -> None:
        turn = self._turn()
        if turn and message["request_id"] == turn.request_id and self._shown and not self._said:
            self._said = unmarked(message["text"])
            self._woken.set()

    async def _settle(self, words: str) -> None:
        """Leaves the draft as a message of its own, so that what follows comes below it."""
        draft, self._draft, self._shown, self._said = self._draft, "", "", ""
        if draft:
            await self._try(
                self._service.link.send(self._chat, Outgoing(words or "…", draft=draft))
            )

    async def _try(self, step: Awaitable[object]) -> bool:
        try:
            await step
            return True
        except (ChannelError, NetError) as error:
            log.warning(f"{self._service.link.kind.title} shows no progress. {error}")
            return False
