"""Sets the clock from a time server (SNTP, RFC 4330) without blocking the event loop."""

import asyncio
import os
import socket
import struct
from typing import TYPE_CHECKING

from system import keys, log
from system.events import SETTINGS_CHANGED, WIFI
from system.net import NetError
from system.net.deadline import Deadline

if TYPE_CHECKING:
    from system.clock import Clock
    from system.events import Events
    from system.net import HttpClient, Resolver
    from system.settings import Settings
    from system.wifi import Wifi

REPLY_TIMEOUT_MS = 3000
FIRST_RETRY_MS = 2000
LONGEST_RETRY_MS = 5 * 60_000
RESYNC_MS = 6 * 3_600_000

_PORT = 123
_PACKET_BYTES = 48
_VERSION_4_CLIENT = b"\x23"
_SERVER_MODE = 4
_UNSYNCHRONISED = 3
_SECONDS_1900_TO_1970 = 2_208_988_800


async def keep_time(
    clock: "Clock",
    wifi: "Wifi",
    http: "HttpClient",
    settings: "Settings",
    events: "Events",
    default_server: str,
) -> None:
    """Asks whenever Wi-Fi comes up or the server is changed, and every few hours."""
    retry_ms = FIRST_RETRY_MS

    def situation() -> tuple[bool, str]:
        return wifi.state == "online", settings[keys.TIME_SERVER] or default_server

    while True:
        is_online, server = before = situation()
        wait_ms = RESYNC_MS
        if is_online:
            try:
                await http.sockets.take(Deadline(LONGEST_RETRY_MS))
                try:
                    clock.set(await ask(http.resolver, server))
                finally:
                    http.sockets.give_back()
                retry_ms = FIRST_RETRY_MS
            except (NetError, OSError, ValueError) as error:
                if retry_ms == FIRST_RETRY_MS:
                    log.warning(f"No time from {server}: {error}")
                wait_ms, retry_ms = retry_ms, min(2 * retry_ms, LONGEST_RETRY_MS)
        due = Deadline(wait_ms)
        while situation() == before and due.left_ms():
            await events.pause((WIFI, SETTINGS_CHANGED), due.left_ms())


async def ask(resolver: "Resolver", server: str) -> int:
    """Unix seconds according to `server`, which is "host" or "host:port"."""
    host, _, port = server.partition(":")
    address = await resolver.resolve(host, int(port) if port else _PORT)
    # The server repeats our transmit time, so a random one ties the reply to this request.
    nonce = os.urandom(8)
    connection = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    try:
        connection.setblocking(False)
        connection.connect(address)
        connection.send(_VERSION_4_CLIENT + bytes(39) + nonce)
        reading = asyncio.StreamReader(connection).read(_PACKET_BYTES)
        return parse(await asyncio.wait_for_ms(reading, REPLY_TIMEOUT_MS), nonce)
    except asyncio.TimeoutError:
        raise ValueError("it did not answer")
    finally:
        connection.close()


def parse(reply: bytes, nonce: bytes) -> int:
    if len(reply) < _PACKET_BYTES or reply[0] & 7 != _SERVER_MODE or reply[24:32] != nonce:
        raise ValueError("its reply does not answer our request")
    seconds, fraction = struct.unpack_from("!II", reply, 40)
    if reply[0] >> 6 == _UNSYNCHRONISED or not 1 <= reply[1] <= 15 or not (seconds or fraction):
        raise ValueError("it does not know the time, or declines to tell")
    if seconds < 1 << 31:  # The count wraps in February 2036.
        seconds += 1 << 32
    return int(seconds - _SECONDS_1900_TO_1970 + (fraction >> 31))
