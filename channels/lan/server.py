"""The HTTP server: it keeps to the socket budget, and takes each request through Microdot."""

import asyncio
from typing import TYPE_CHECKING

from microdot import Request, Response

from channels.lan import gate
from channels.lan.client import MAX_HEAD_BYTES, LanClient
from channels.lan.problem import Problem
from channels.lan.routes import Routes, refusal
from system.net import NetError
from system.net.deadline import Deadline
from system.net.listener import Listener

if TYPE_CHECKING:
    from channels.lan.site import Site
    from channels.people import People
    from system.net.sockets import Sockets
    from tools_registry.commands import Commands

MAX_CLIENTS = 4
_PLACE_TIMEOUT_MS = 60_000
_PLACE_POLL_MS = 10
_WATCH_MS = 100
_HEADERS = {
    "Cache-Control": "no-store",
    "Connection": "close",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}

# Else Microdot would read a body, of a negative length too, before anyone asked who sent it.
Request.max_body_length = float("-inf")
Request.max_readline = MAX_HEAD_BYTES
Response.send_file_buffer_size = 4096


class Server:
    """The listener and its clients. `sites` may change while it runs."""

    def __init__(
        self,
        address: tuple[str, int],
        sites: list[Site],
        sockets: Sockets,
        people: People,
        commands: Commands,
    ) -> None:
        self.address = address
        self.closed = asyncio.Event()
        self._sites = sites
        self._sockets = sockets
        self._people = people
        self._commands = commands
        self._listener: Listener | None = None
        self._starting = asyncio.Lock()
        self._tasks: list[asyncio.Task[None]] = []
        self._clients: list[tuple[LanClient, asyncio.Task[None]]] = []  # Oldest first.

    @property
    def is_listening(self) -> bool:
        return self._listener is not None

    async def listen(self) -> None:
        async with self._starting:
            if self._listener:
                return
            await self._sockets.reserve(1)
            try:
                self._listener = Listener(self.address)
            except BaseException:
                self._sockets.release(1)
                raise
            self._tasks = [asyncio.create_task(self._accept(self._listener))]

    def close(self) -> None:
        for task in self._tasks + [task for _, task in self._clients]:
            task.cancel()
        if self._listener:
            self._listener.close()
            self._listener = None
            self._sockets.release(1)
        self.closed.set()

    async def _accept(self, listener: Listener) -> None:
        sockets = self._sockets
        while True:
            await listener.wait()
            while len(self._clients) >= MAX_CLIENTS:
                self._free_a_place()
                await asyncio.sleep_ms(_PLACE_POLL_MS)
            try:
                await sockets.take(Deadline(_PLACE_TIMEOUT_MS))
            except NetError:
                continue
            if accepted := listener.accept():
                client = LanClient(*accepted)
                entry = client, asyncio.create_task(self._serve(client))
                self._clients.append(entry)
                asyncio.create_task(self._see_off(entry))
            else:
                sockets.give_back()
                await asyncio.sleep_ms(_PLACE_POLL_MS)

    def _free_a_place(self) -> None:
        """Sends away the oldest client that only dawdles or listens."""
        for client, task in self._clients:
            if client.can_give_way:
                if not (client.is_open_ended or client.is_asked_to_leave):
                    task.cancel()
                client.is_asked_to_leave = True
                return

    async def _see_off(self, entry: tuple[LanClient, asyncio.Task[None]]) -> None:
        client, task = entry
        watch = asyncio.create_task(self._watch())
        try:
            await task
        except (asyncio.CancelledError, OSError):
            pass  # It was sent away, or it left.
        finally:
            watch.cancel()
            client.close()
            self._clients.remove(entry)
            self._sockets.give_back()

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep_ms(_WATCH_MS)
            if self._sockets.is_wanted:
                self._free_a_place()

    async def _serve(self, client: LanClient) -> None:
        try:
            response = await self._respond(client)
        except Problem as problem:
            response = refusal(problem)
        for name, value in _HEADERS.items():
            response.headers[name] = response.headers.get(name, value)
        try:
            await response.write(client)
        except OSError:
            return
        finally:
            if hasattr(response.body, "close"):  # Microdot skips this unless all went well.
                response.body.close()
        if response.status_code >= 400:
            await client.linger()

    async def _respond(self, client: LanClient) -> Response:
        try:
            request = await Request.create(None, client, client, (client.ip, 0))
        except (ValueError, IndexError):
            request = None
        if not request:
            raise Problem(400, "bad_request", "That is not an HTTP request.")
        site = gate.admit(request, self._sites, self._people)
        client.is_trusted = site.access is not None
        client.expect_body(request.content_length)
        if request.headers.get("Expect", "").lower() == "100-continue":
            await client.send(b"HTTP/1.1 100 Continue\r\n\r\n")
        if not site.routes:
            site.routes = Routes(self._commands)
            site.add_routes(site.routes)
        request.max_content_length = site.max_body_bytes
        return await site.routes.app.dispatch_request(request)
