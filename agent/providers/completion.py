"""One call to the model: streaming its reply, and waiting out what will pass."""

import asyncio
from typing import TYPE_CHECKING

from agent.providers import errors
from agent.providers.errors import ModelError
from agent.providers.reply import StreamError
from system import log
from system.net import NetError
from system.net.sse import EventParser

if TYPE_CHECKING:
    from agent.providers.reply import Draft, Reply, ReplyListener
    from agent.providers.service import ModelService
    from system.net import HttpClient
    from system.net.request import Pieces
    from system.net.response import Response

MAX_WHOLE_REPLY_BYTES = 512 * 1024
_TAIL_MS = 2000  # For the usage and the stream's end, once the reply itself is whole.
_LONG_REPLY_BYTES = 400
_TRICKLE_BYTES = 3072
_GATHER_MS = 40  # A read costs several times what one token in it does.
_MALFORMED = (ValueError, TypeError, KeyError, IndexError, AttributeError)


async def complete(
    http: "HttpClient",
    service: "ModelService",
    body: "Pieces",
    listener: "ReplyListener",
    may_retry: bool,
    offline_wait_s: int,
    silence_ms: int,
) -> "Reply":
    """It waits for a lost network for `offline_wait_s` in all, and that uses up no retry.

    `silence_ms`, unless 0, is how long the service has for the first sign of its reply.
    """
    retries = 0
    while True:
        attempt = _Attempt(service, listener)
        try:
            return await attempt.run(http, body, silence_ms or service.profile.patience_ms)
        except ModelError as error:
            if error.code == "network" and offline_wait_s and not http.is_online():
                log.info("model: waiting for Wi-Fi")
                if attempt.has_shown_text:
                    listener.restart()
                while offline_wait_s and not http.is_online():
                    listener.waiting(offline_wait_s, "No Wi-Fi")
                    await asyncio.sleep_ms(1000)
                    offline_wait_s -= 1
                continue
            wait_ms = error.retry_ms(retries) if may_retry else None
            if wait_ms is None:
                raise
            reason = error.reason
            log.info(f"model: {reason}; retrying in {wait_ms} ms")
        retries += 1
        if attempt.has_shown_text:
            listener.restart()
        await count_down(wait_ms, reason, listener)


async def count_down(wait_ms: int, reason: str, listener: "ReplyListener") -> None:
    while wait_ms > 0:
        seconds_left = (wait_ms + 999) // 1000
        listener.waiting(seconds_left, reason)
        await asyncio.sleep_ms(wait_ms - 1000 * (seconds_left - 1))
        wait_ms = 1000 * (seconds_left - 1)


class Unwatched:
    """The listener of a reply that nobody waits for."""

    def text(self, piece: str) -> None: ...
    def progress(self) -> None: ...
    def waiting(self, seconds_left: int, reason: str) -> None: ...
    def restart(self) -> None: ...


class _Attempt:
    def __init__(self, service: "ModelService", listener: "ReplyListener") -> None:
        self.has_shown_text = False
        self._service = service
        self._listener = listener
        self._draft: Draft = service.dialect.draft()

    async def run(self, http: "HttpClient", body: "Pieces", patience_ms: int) -> "Reply":
        service, draft = self._service, self._draft
        try:
            async with http.request(
                "POST", service.chat_url, service.headers, body, patience_ms, repeatable=True
            ) as response:
                if response.status != 200:
                    raise await errors.from_response(service, response)
                if "event-stream" in response.headers.get("content-type", "").lower():
                    await self._read_stream(response)
                else:
                    self._take_whole(await response.read_all(MAX_WHOLE_REPLY_BYTES))
        except NetError as error:
            if not draft.finish:  # Otherwise only the usage is lost.
                raise errors.from_network(error)
        except StreamError as failure:
            raise errors.from_event(service, failure.args[0])
        if not draft.finish:
            raise errors.cut_short(service)
        return draft.reply(service.origin)

    async def _read_stream(self, response: "Response") -> None:
        """Reads to the very end of the body, so that the connection can be kept."""
        draft, parser = self._draft, EventParser()
        while piece := await response.read():
            if draft.is_ended:
                continue
            size, finish = draft.size, draft.finish
            self._take_events(parser.feed(piece))
            if draft.is_ended or draft.finish != finish:
                response.deadline.restart(_TAIL_MS)
            elif draft.size > size:  # Keep-alive comments can go on for ever, and buy no time.
                response.deadline.restart(self._service.profile.patience_ms)
                if draft.size > _LONG_REPLY_BYTES and len(piece) < _TRICKLE_BYTES:
                    await asyncio.sleep_ms(_GATHER_MS)
        if not draft.is_ended:
            self._take_events(parser.feed(b"\n\n"))

    def _take_events(self, events: list[bytes]) -> None:
        draft = self._draft
        size = draft.size
        try:
            for data in events:
                draft.take_event(data)
                if draft.is_ended:
                    break
        except _MALFORMED:
            raise errors.garbled(self._service)
        if not self._show_text() and draft.size > size:
            self._listener.progress()

    def _take_whole(self, body: bytes) -> None:
        if body.lstrip()[:6].startswith((b"data:", b"event:", b":")):  # A mislabelled stream.
            self._take_events(EventParser().feed(body + b"\n\n"))
            return
        try:
            self._draft.take_whole(body)
        except _MALFORMED:
            raise errors.not_a_model_service(self._service)
        self._show_text()

    def _show_text(self) -> bool:
        """Once for all the events of a read, so a device that falls behind catches up."""
        text = self._draft.new_text()
        if text:
            self.has_shown_text = True
            self._listener.text(text)
        return bool(text)
