"""Sending a request on a kept or a new connection."""

from typing import TYPE_CHECKING, Callable

from system.net import resolver as dns
from system.net.deadline import Deadline
from system.net.errors import NetError
from system.net.pool import Pool
from system.net.request import WRITE_BYTES, HttpRequest
from system.net.response import Response
from system.net.sockets import Sockets
from system.net.trust import Trust
from system.net.url import Url, parse_url

if TYPE_CHECKING:
    from system.clock import Clock
    from system.net.connection import Connection
    from system.net.request import Pieces, Stream

TIMEOUT_MS = 30_000
CONNECT_TIMEOUT_MS = 15_000

_IDEMPOTENT = ("GET", "HEAD", "OPTIONS", "PUT", "DELETE")


class HttpClient:
    def __init__(
        self, resolver: dns.Resolver, clock: "Clock", is_online: Callable[[], bool]
    ) -> None:
        self.resolver = resolver
        self.clock = clock
        self.is_online = is_online
        self.sockets = Sockets()
        self.pool = Pool(self.sockets)
        self.trust = Trust()
        self.spare_buffer: memoryview | None = None

    def request(
        self,
        method: str,
        url: str | Url,
        headers: dict[str, str] | None = None,
        body: "bytes | Pieces | Stream | None" = None,
        timeout_ms: int = TIMEOUT_MS,
        repeatable: bool = False,
    ) -> "Exchange":
        """Use as `async with http.request(...) as response`. Redirects are not followed.

        `timeout_ms` covers everything from DNS to the body's last byte. `repeatable` says that
        a POST does no harm if the server gets it twice.
        """
        url = parse_url(url) if isinstance(url, str) else url
        request = HttpRequest(method, url, headers or {}, body)
        return Exchange(self, request, timeout_ms, repeatable or method in _IDEMPOTENT)

    async def connect(self, url: Url, opening: bytes, deadline: Deadline) -> "Connection":
        """A new connection, opened by writing `opening`. It goes back with `pool.give_back`."""
        trust = self.trust if url.scheme == "https" else None
        if trust and not self.clock.is_set:
            raise NetError(
                "clock",
                f"The clock is not set, so the certificate of {url.authority} cannot be checked. "
                "It is set from the internet soon after Wi-Fi connects: try again in a moment.",
            )
        timeout_ms = min(dns.TIMEOUT_MS, deadline.left_ms())
        address = await self.resolver.resolve(url.host, url.port, timeout_ms)
        while True:
            connection = await self.pool.take_new(url, deadline)
            revision = 0
            try:
                connection.start(address, trust)
                revision = self.trust.revision
                timeout_ms = min(CONNECT_TIMEOUT_MS, deadline.left_ms())
                await connection.write(opening, Deadline(timeout_ms, self.is_online))
                return connection
            except NetError as error:
                if error.code != "certificate":
                    self.resolver.forget(url.host, url.port, address)
                    raise
                self.trust.load_named_roots()
                if self.trust.revision == revision:
                    raise
            finally:
                if not connection.is_established:
                    self.pool.give_back(connection, False)

    def on_reserved_socket(self) -> "HttpClient":
        """A client that makes one request at a time, on a socket that its owner has reserved."""
        client = HttpClient(self.resolver, self.clock, self.is_online)
        client.sockets = Sockets(shared=1)
        client.pool, client.trust = Pool(client.sockets), self.trust
        return client

    def close(self) -> None:
        """Closes the kept connections."""
        self.pool.trim(0)


class Exchange:
    """Holds a connection for one request. However it ends, the socket is kept or closed."""

    def __init__(
        self, client: HttpClient, request: HttpRequest, timeout_ms: int, is_repeatable: bool
    ) -> None:
        self._client = client
        self._request = request
        self._deadline = Deadline(timeout_ms, client.is_online)
        self._is_repeatable = is_repeatable
        self._connection: Connection | None = None
        self._response: Response | None = None

    async def __aenter__(self) -> Response:
        if not self._client.is_online():
            self._client.close()
            raise NetError("offline", "Wi-Fi is not connected.")
        try:
            if response := await self._on_kept_connection():
                return response
            request = self._request
            self._connection = await self._client.connect(request.url, request.head, self._deadline)
            return await self._send(self._connection, with_head=False)
        except BaseException:
            self._release()
            raise

    async def __aexit__(self, kind: object, error: object, traceback: object) -> None:
        self._release()

    def _release(self) -> None:
        if self._connection:
            is_reusable = self._response is not None and self._response.is_reusable
            self._client.pool.give_back(self._connection, is_reusable)
        self._connection = self._response = None

    async def _on_kept_connection(self) -> Response | None:
        """None if there is none, or it proved stale and the request can safely go again."""
        if self._request.stream:  # It could not go again.
            return None
        connection = self._connection = self._client.pool.take_kept(self._request.url)
        if not connection:
            return None
        try:
            return await self._send(connection, with_head=True)
        except NetError as error:
            response = self._response  # There is one only once the whole request has gone out.
            may_have_run = response and (response.has_begun or not self._is_repeatable)
            if error.code != "dropped" or may_have_run:
                raise
        self._release()
        return None

    async def _send(self, connection: "Connection", with_head: bool) -> Response:
        """Writes the request and reads the response's head."""
        client = self._client
        buffer = client.spare_buffer or memoryview(bytearray(WRITE_BYTES))
        client.spare_buffer = None  # A request that overlaps this one makes its own.
        try:
            await self._request.write(connection, buffer, self._deadline, with_head)
        finally:
            client.spare_buffer = buffer
        response = self._response = Response(connection, self._deadline)
        await response.read_head(self._request.method)
        return response
