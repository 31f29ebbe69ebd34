"""One socket, plain or TLS, whose every wait has a deadline and can be cancelled."""

import asyncio
import errno
import socket
import time
from typing import TYPE_CHECKING, Any

from system.net import handshake
from system.net.deadline import Deadline
from system.net.errors import NetError
from system.net.listener import writable
from system.net.trust import OWNER_CA, Trust
from system.net.url import Url

if TYPE_CHECKING:
    from system.net.resolver import Address

READ_BYTES = 4096
_SLICE_MS = 10  # How long a fast peer may keep the other tasks waiting.
_ENFILE = 23
_IPPROTO_TCP = 6
_TCP_NODELAY = 1
_LOWEST_ERRNO = -256  # mbedTLS's own codes lie below.


class Connection:
    def __init__(self, url: Url) -> None:
        self.origin = url.origin
        self.peer = url.authority
        self.is_established = False
        self._url = url
        self._trust: Trust | None = None
        self._raw: Any = None
        self._socket: Any = None
        self._stream: Any = None
        self._rested_at = time.ticks_ms()

    def start(self, address: Address, trust: Trust | None) -> None:
        """Begins to connect. The first `write` finishes that, and any TLS handshake."""
        self._trust = trust
        try:
            self._raw = self._socket = socket.socket(socket.AF_INET, socket.SOCK_STREAM)
            self._raw.setblocking(False)
            # Writes are already gathered, so Nagle's algorithm would only delay the last one.
            self._raw.setsockopt(_IPPROTO_TCP, _TCP_NODELAY, 1)
            try:
                self._raw.connect(address)
            except OSError as error:
                if error.errno != errno.EINPROGRESS:
                    raise
            if trust:
                self._socket = trust.context().wrap_socket(
                    self._raw, server_hostname=self._url.host, do_handshake_on_connect=False
                )
        except OSError as error:
            raise self._explain(error, None)
        self._stream = asyncio.StreamReader(self._socket)

    def close(self) -> None:
        if self._raw:
            self._socket.close()
            self._raw.close()  # After a failed handshake, TLS no longer knows this socket.
            self._raw = None

    def is_quiet(self) -> bool:
        """Whether the peer has neither closed nor spoken out of turn, so it can be used again."""
        try:
            return self._socket.read(1) is None
        except OSError:
            return False

    async def write(self, data: bytes | memoryview, deadline: Deadline) -> None:
        try:
            await self._share_loop(deadline)
            if self._trust and not self.is_established:
                written = await self._shake_hands(data, deadline)
            else:
                written = self._socket.write(data) or 0
            if written < len(data):
                await deadline.run(self._stream.awrite(memoryview(data)[written:]))
                self._rested_at = time.ticks_ms()
        except (OSError, ValueError, asyncio.TimeoutError) as error:
            raise self._explain(error, deadline)
        self.is_established = True

    async def read(self, deadline: Deadline) -> bytes:
        """What has arrived, up to READ_BYTES; empty once the peer has closed."""
        try:
            await self._share_loop(deadline)
            data: bytes | None = self._socket.read(READ_BYTES)
            if data is None:
                arrived: bytes = await deadline.run(self._stream.read(READ_BYTES))
                self._rested_at = time.ticks_ms()
                return arrived
            return data
        except (OSError, asyncio.TimeoutError) as error:
            raise self._explain(error, deadline)

    async def _shake_hands(self, data: bytes | memoryview, deadline: Deadline) -> int:
        """How much of `data` went out as the handshake ended."""
        while True:
            await deadline.run(writable(self._socket))
            written: int | None = await handshake.step(self._socket.write, data)
            if written is not None:
                return written
            if not deadline.left_ms():
                raise asyncio.TimeoutError

    async def _share_loop(self, deadline: Deadline) -> None:
        if abs(time.ticks_diff(time.ticks_ms(), self._rested_at)) >= _SLICE_MS:
            await asyncio.sleep_ms(0)
            self._rested_at = time.ticks_ms()
            if not deadline.left_ms():
                raise asyncio.TimeoutError

    def _explain(self, error: Exception, deadline: Deadline | None) -> NetError:
        peer = self.peer
        if isinstance(error, ValueError):  # How the tls module reports a refused certificate.
            return NetError("certificate", self._certificate_problem(str(error)))
        if not isinstance(error, OSError):
            if deadline and deadline.left_ms():  # The client's waits end early only for this.
                return NetError("offline", "The Wi-Fi connection was lost.")
            seconds = ((deadline.duration_ms if deadline else 0) + 999) // 1000
            kind = "timeout" if self.is_established else "connect"
            return NetError(kind, f"{peer} did not answer within {seconds} s.")
        if self.is_established:
            return NetError("dropped", f"The connection to {peer} broke.")
        code = error.errno or 0
        if code in (_ENFILE, errno.ENOBUFS, errno.ENOMEM):
            return NetError("connect", f"The device has no socket free to reach {peer}.")
        if code < _LOWEST_ERRNO:
            advice = "It must offer HTTPS with TLS 1.2."
            return NetError("connect", f"No secure connection to {peer} (TLS {code}). {advice}")
        return NetError("connect", f"Could not connect to {peer}.")

    def _certificate_problem(self, report: str) -> str:
        subject = f"The certificate of {self.peer}"
        if "expired" in report or "future" in report:
            state = "has expired" if "expired" in report else "is not valid yet"
            return f"{subject} {state}. Check the device's date, then the server's certificate."
        if "does not match" in report:
            return (
                f"{subject} is for another name. "
                "Check the address, and whether this Wi-Fi needs a sign-in."
            )
        if "trusted CA" not in report:
            return f"{subject} is too weak or not meant for a server. It needs a new one."
        if self._trust and self._trust.owner_problem:
            return f"{subject} is not trusted, and {self._trust.owner_problem} Copy it again."
        return f"{subject} is not trusted. If the server is yours, copy its CA to {OWNER_CA}."
