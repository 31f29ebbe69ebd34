"""The HTTPS server: it keeps to the socket budget, and takes each request through Microdot."""

import asyncio
from typing import TYPE_CHECKING, Callable

from microdot import Request, Response

from channels.lan import gate, redirect, refusal_page, reply
from channels.lan.client import MAX_HEAD_BYTES, PATIENCE_MS, LanClient
from channels.lan.problem import Problem
from channels.lan.routes import Routes, refusal
from system import log
from system.net import NetError
from system.net.deadline import Deadline
from system.net.listener import Listener

if TYPE_CHECKING:
    from channels.lan.certificate import Certificate
    from channels.lan.site import Site
    from channels.people import People
    from system.net.sockets import Sockets
    from tools_registry.commands import Commands

MAX_CLIENTS = 4
_PLACE_TIMEOUT_MS = 60_000
_PLACE_POLL_MS = 10
_WATCH_MS = 100

# Else Microdot would read a body, of a negative length too, before anyone asked who sent it.
Request.max_body_length = float("-inf")
Request.max_readline = MAX_HEAD_BYTES
Response.send_file_buffer_size = 4096


class Server:
    """The listeners and their clients. `sites` may change while it runs."""

    def __init__(
        self,
        certificate: Certificate,
        url: Callable[[], str | None],
        sites: list[Site],
        sockets: Sockets,
        people: People,
        commands: Commands,
    ) -> None:
        self.closed = asyncio.Event()
        self._certificate = certificate
        self._url = url
        self._sites = sites
        self._sockets = sockets
        self._people = people
        self._commands = commands
        self._listeners: dict[bool, tuple[Listener, asyncio.Task[None]]] = {}  # By `is_secure`.
        self._starting = asyncio.Lock()
        self._admitting = asyncio.Lock()
        self._door: Deadline | None = None  # The patience of a client that waits for a place.
        self._clients: list[tuple[LanClient, asyncio.Task[None]]] = []  # Oldest first.

    @property
    def is_listening(self) -> bool:
        return True in self._listeners

    async def listen(self, address: tuple[str, int], plain_address: tuple[str, int]) -> None:
        """Plain HTTP only redirects, so it does without a socket that a channel needs."""
        async with self._starting:
            if self.is_listening:
                return
            await self._certificate.authority()
            await self._open(address, is_secure=True)
            if self._sockets.can_reserve:
                try:
                    await self._open(plain_address, is_secure=False)
                    self._sockets.close_optional = lambda: self._shut(is_secure=False)
                except NetError as error:
                    log.warning("Plain HTTP is not redirected. " + error.message)

    def close(self) -> None:
        for _, task in self._clients:
            task.cancel()
        self._shut(is_secure=True)
        self._shut(is_secure=False)
        self._sockets.close_optional = lambda: None
        self.closed.set()

    async def _open(self, address: tuple[str, int], is_secure: bool) -> None:
        await self._sockets.reserve(1)
        try:
            listener = Listener(address)
        except BaseException:
            self._sockets.release(1)
            raise
        accepting = asyncio.create_task(self._accept(listener, is_secure))
        self._listeners[is_secure] = listener, accepting

    def _shut(self, is_secure: bool) -> None:
        if is_secure in self._listeners:
            listener, accepting = self._listeners.pop(is_secure)
            accepting.cancel()
            listener.close()
            self._sockets.release(1)

    async def _accept(self, listener: Listener, is_secure: bool) -> None:
        while True:
            await listener.wait()
            async with self._admitting:
                try:
                    await self._take_a_place()
                except NetError:
                    continue
                if accepted := listener.accept():
                    client = LanClient(*accepted)
                    entry = client, asyncio.create_task(self._serve(client, is_secure))
                    self._clients.append(entry)
                    asyncio.create_task(self._see_off(entry))
                else:
                    self._sockets.give_back()
                    await asyncio.sleep_ms(_PLACE_POLL_MS)

    async def _take_a_place(self) -> None:
        self._door = Deadline(2 * PATIENCE_MS)
        try:
            while len(self._clients) >= MAX_CLIENTS:
                self._free_a_place()
                await asyncio.sleep_ms(_PLACE_POLL_MS)
        finally:
            self._door = None
        await self._sockets.take(Deadline(_PLACE_TIMEOUT_MS))

    def _free_a_place(self) -> None:
        """Sends away the oldest client that is idle or dawdles, or else one that only listens."""
        willing = [entry for entry in self._clients if entry[0].can_give_way]
        if willing:
            client, task = min(willing, key=lambda entry: entry[0].is_open_ended)
            if not (client.is_open_ended or client.is_asked_to_leave):
                task.cancel()
            client.is_asked_to_leave = True

    @property
    def _is_crowded(self) -> bool:
        """Busy clients are never idle, so their connections must then not be kept."""
        return self._sockets.is_wanted or bool(self._door and not self._door.left_ms())

    async def _see_off(self, entry: tuple[LanClient, asyncio.Task[None]]) -> None:
        client, task = entry
        watch = asyncio.create_task(self._watch())
        try:
            await task
        except (asyncio.CancelledError, asyncio.TimeoutError, OSError):
            pass  # It was sent away, stalled, left, or would not have the certificate.
        finally:
            watch.cancel()
            client.close()
            self._clients.remove(entry)
            self._sockets.give_back()

    async def _watch(self) -> None:
        while True:
            await self._sockets.until_wanted()
            await asyncio.sleep_ms(_WATCH_MS)
            if self._sockets.is_wanted:
                self._free_a_place()

    async def _serve(self, client: LanClient, is_secure: bool) -> None:
        if is_secure:
            await client.shake_hands(self._certificate)
        while await client.wait_for_request():
            request = None
            try:
                request = await _read_head(client)
                if is_secure:
                    response = await self._respond(request, client)
                else:
                    response = redirect.to_https(request, self._url() or "")
            except Problem as problem:
                response = refusal(problem)
            if request:
                response = refusal_page.for_person(request, response)
            if client.body_left or self._is_crowded:
                client.is_kept = False
            await reply.send(response, client)
            if client.is_asked_to_leave or not client.is_kept:
                if client.body_left or response.status_code >= 400:
                    await client.linger()
                return

    async def _respond(self, request: Request, client: LanClient) -> Response:
        site = gate.admit(request, self._sites, self._people)
        client.is_trusted = site.access is not None
        wants_close = "close" in request.headers.get("Connection", "").lower()
        client.is_kept = client.takes_chunks and not wants_close
        client.expect_body(request.content_length)
        if request.headers.get("Expect", "").lower() == "100-continue":
            await client.send(b"HTTP/1.1 100 Continue\r\n\r\n")
        if not site.routes:
            site.routes = Routes(self._commands)
            site.add_routes(site.routes)
        request.max_content_length = site.max_body_bytes
        return await site.routes.app.dispatch_request(request)


async def _read_head(client: LanClient) -> Request:
    try:
        request = await Request.create(None, client, client, (client.ip, 0))
    except (ValueError, IndexError):
        request = None
    if not request:
        raise Problem(400, "bad_request", "That is not an HTTP request.")
    client.takes_chunks = request.http_version == "1.1"
    return request
