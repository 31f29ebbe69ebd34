"""A listening socket that accepts only when asked, so that its owner can first make room."""

import asyncio
import socket
from typing import Any

from system.net.errors import NetError

BACKLOG = 8  # Those who wait there take none of the ten sockets.
_IPPROTO_TCP = 6
_TCP_NODELAY = 1


class Listener:
    def __init__(self, address: tuple[str, int]) -> None:
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_STREAM)
        try:
            self._socket.setblocking(False)
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            self._socket.bind(socket.getaddrinfo(*address)[0][-1])  # Numeric, so it never blocks.
            self._socket.listen(BACKLOG)
        except OSError:
            self._socket.close()
            raise NetError("connect", f"The device cannot listen on port {address[1]}.")

    async def wait(self) -> None:
        """Returns once a client is at the door."""
        await readable(self._socket)

    def accept(self) -> tuple[socket.socket, str] | None:
        """A non-blocking socket and the client's address, or None if the client has left."""
        try:
            client, address = self._socket.accept()
        except OSError:
            return None
        try:
            client.setblocking(False)
            client.setsockopt(_IPPROTO_TCP, _TCP_NODELAY, 1)
        except OSError:
            client.close()
            return None
        # The ESP32 gives (host, port), and the Unix port a sockaddr_in.
        is_pair = isinstance(address, tuple)
        return client, address[0] if is_pair else "{}.{}.{}.{}".format(*address[4:8])

    def close(self) -> None:
        self._socket.close()


def readable(stream: object) -> Any:
    """Await this to wait for bytes, or a client, without taking any."""
    yield asyncio.core._io_queue.queue_read(stream)  # As asyncio's own server waits.


def writable(stream: object) -> Any:
    """Await this to wait until a write can go on."""
    yield asyncio.core._io_queue.queue_write(stream)
