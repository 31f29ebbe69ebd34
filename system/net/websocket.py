"""A WebSocket client (RFC 6455), without extensions."""

import binascii
import hashlib
import os
from typing import TYPE_CHECKING

from system import jsontext
from system.net.deadline import Deadline
from system.net.duplex import TIMEOUT_MS, Duplex
from system.net.errors import NetError
from system.net.request import HttpRequest
from system.net.response import Response
from system.net.url import parse_url

if TYPE_CHECKING:
    from system.net.client import HttpClient

MAX_MESSAGE_BYTES = 256 * 1024
TEXT, BINARY = 1, 2

_CONTINUATION, _CLOSE, _PING, _PONG = 0, 8, 9, 10
_FINAL = _MASKED = 0x80
_RESERVED = 0x70
_MAX_SHORT_BYTES = 125  # Also the most that a control frame holds.
_LENGTH_SIZES = {126: 2, 127: 8}
_NO_CODE = 1005
_GUID = b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11"


class Closed(NetError):
    """The server said goodbye, with this `close_code`."""

    def __init__(self, peer: str, code: int) -> None:
        super().__init__("dropped", f"{peer} closed the connection (code {code}).")
        self.close_code = code


class Refused(NetError):
    """The server answered the upgrade with this HTTP `status`."""

    def __init__(self, peer: str, status: int) -> None:
        super().__init__("protocol", f"{peer} refused the WebSocket (HTTP {status}).")
        self.status = status


class WebSocket:
    """An open WebSocket, for a `with`."""

    def __init__(self, stream: Duplex) -> None:
        self.stream = stream

    def __enter__(self) -> "WebSocket":
        return self

    def __exit__(self, *error: object) -> None:
        self.stream.close()

    async def send(self, kind: int, payload: bytes) -> None:
        size, mask = len(payload), os.urandom(4)
        if size <= _MAX_SHORT_BYTES:
            length = bytes([_MASKED | size])
        else:
            marker = 126 if size < 1 << 16 else 127
            length = bytes([_MASKED | marker]) + size.to_bytes(_LENGTH_SIZES[marker], "big")
        # As two long numbers, so that C does the work and a file's chunk stalls nothing.
        masks = int.from_bytes((mask * (size // 4 + 1))[:size], "little")
        masked = (int.from_bytes(payload, "little") ^ masks).to_bytes(size, "little")
        await self.stream.write(bytes([_FINAL | kind]) + length + mask + masked)

    async def send_json(self, value: object) -> None:
        await self.send(TEXT, jsontext.dumps(value).encode())

    async def ping(self) -> None:
        await self.send(_PING, b"")

    async def receive(self) -> bytes:
        """The next whole message, text or binary. Pings are answered meanwhile."""
        message, has_begun = bytearray(), False
        while True:
            is_final, opcode, payload = await self._frame(MAX_MESSAGE_BYTES - len(message))
            if opcode == _PING:
                await self.send(_PONG, payload)
            elif opcode == _CLOSE:
                await self._answer_close(payload)
            elif opcode != _PONG:
                if opcode not in ((_CONTINUATION,) if has_begun else (TEXT, BINARY)):
                    raise self._malformed()
                message.extend(payload)
                has_begun = True
                if is_final:
                    return bytes(message)

    async def _frame(self, max_bytes: int) -> tuple[bool, int, bytes]:
        stream = self.stream
        first, size = await stream.read(2)
        is_final, opcode = bool(first & _FINAL), first & 0x0F
        is_control = opcode >= _CLOSE
        if first & _RESERVED or size & _MASKED:
            raise self._malformed()
        if size in _LENGTH_SIZES:
            size = await stream.read_number(_LENGTH_SIZES[size])
        if is_control and (size > _MAX_SHORT_BYTES or not is_final):
            raise self._malformed()
        if size > max_bytes and not is_control:
            limit_kb = MAX_MESSAGE_BYTES // 1024
            raise NetError("too_large", f"{stream.peer} sent a message over {limit_kb} KB.")
        return is_final, opcode, await stream.read(size)

    async def _answer_close(self, payload: bytes) -> None:
        if len(payload) == 1:
            raise self._malformed()
        try:
            await self.send(_CLOSE, payload[:2])
        except NetError:
            pass  # It did not wait, and its code matters more.
        raise Closed(self.stream.peer, int.from_bytes(payload[:2], "big") or _NO_CODE)

    def _malformed(self) -> NetError:
        return NetError("protocol", f"{self.stream.peer} sent a malformed WebSocket frame.")


async def connect(
    http: HttpClient, address: str, more_headers: dict[str, str] | None = None
) -> WebSocket:
    scheme, separator, rest = address.partition("://")
    if scheme not in ("ws", "wss"):
        raise NetError("request", "A WebSocket's address must start with ws:// or wss://.")
    url = parse_url(scheme.replace("ws", "http") + separator + rest)
    key = _base64(os.urandom(16))
    headers = {
        "Upgrade": "websocket",
        "Connection": "Upgrade",
        "Sec-WebSocket-Key": key,
        "Sec-WebSocket-Version": "13",
    } | (more_headers or {})
    deadline = Deadline(TIMEOUT_MS, http.is_online)
    connection = await http.connect(url, HttpRequest("GET", url, headers, None).head, deadline)
    try:
        response = Response(connection, deadline)
        await response.read_head("GET")
        _check_upgrade(response, key, url.authority)
    except BaseException:
        http.pool.give_back(connection, False)
        raise
    return WebSocket(Duplex(http, connection, response.unread))


def _check_upgrade(response: Response, key: str, peer: str) -> None:
    headers = response.headers
    if response.status != 101:
        raise Refused(peer, response.status)
    proof = _base64(hashlib.sha1(key.encode() + _GUID).digest())
    if (
        headers.get("sec-websocket-accept") != proof
        or headers.get("upgrade", "").lower() != "websocket"
        or headers.get("sec-websocket-extensions")
    ):
        raise NetError("protocol", f"{peer} did not answer as a WebSocket server.")


def _base64(data: bytes) -> str:
    return binascii.b2a_base64(data).decode().strip()
