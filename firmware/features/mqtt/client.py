"""One connection to an MQTT broker."""

import asyncio
from typing import TYPE_CHECKING

from channels.channel import ChannelError
from firmware.features.mqtt import packets
from system.net import NetError, Url
from system.net.deadline import Deadline
from system.net.duplex import TIMEOUT_MS, Duplex
from system.net.url import server_url

if TYPE_CHECKING:
    from system.net import HttpClient

KEEP_ALIVE_S = 60
_SCHEMES = {"mqtt": ("http", 1883), "mqtts": ("https", 8883)}
_LOGIN_REFUSED = (4, 5)
_SUBSCRIPTION_REFUSED = b"\x80"
_SUBSCRIPTION_ID = 0xFFFF


class MqttClient:
    """An open connection, for a `with`. Keep calling `receive`: it hears acknowledgements too."""

    def __init__(self, stream: Duplex, max_payload_bytes: int) -> None:
        self.is_open = True
        self._stream = stream
        self._max_payload_bytes = max_payload_bytes
        self._last_id = 0
        self._unconfirmed: dict[int, asyncio.Event] = {}

    def __enter__(self) -> "MqttClient":
        return self

    def __exit__(self, *error: object) -> None:
        self.is_open = False
        self._stream.close()  # Without a DISCONNECT, so that the broker publishes the will.

    async def start(self, filters: list[str]) -> None:
        stream = self._stream
        answer = await packets.read(stream, 0)
        code = answer.body[1] if answer.body and answer.kind == packets.CONNACK else -1
        if code in _LOGIN_REFUSED:
            raise ChannelError("The broker refused the user name or the password.")
        if code:
            raise ChannelError(f"The broker refused the connection (code {code}).")
        stream.keep_alive(KEEP_ALIVE_S * 500, lambda: stream.write(packets.PINGREQ))
        await stream.write(packets.subscribe(_SUBSCRIPTION_ID, filters))

    async def receive(self) -> packets.Packet:
        """The next PUBLISH, or the SUBACK that says that all is ready."""
        while True:
            packet = await packets.read(self._stream, self._max_payload_bytes)
            body = packet.body or b""
            if packet.kind == packets.SUBACK and _SUBSCRIPTION_REFUSED in body[2:]:
                raise ChannelError("The broker does not let this user subscribe to the topics.")
            if packet.kind in (packets.PUBLISH, packets.SUBACK):
                return packet
            confirmed = self._unconfirmed.get(int.from_bytes(body, "big"))
            if packet.kind == packets.PUBACK and confirmed:
                confirmed.set()

    async def acknowledge(self, packet: packets.Packet) -> None:
        if packet.id:
            await self._stream.write(packets.acknowledge(packet.id))

    async def publish(self, topic: str, payload: str, retain: bool = False) -> None:
        await self._stream.write(packets.publish(topic, payload, retain))

    async def deliver(self, topic: str, payload: str) -> None:
        """Publishes, and waits until the broker has it."""
        id = self._last_id = self._last_id % (_SUBSCRIPTION_ID - 1) + 1
        confirmed = self._unconfirmed[id] = asyncio.Event()
        try:
            await self._stream.write(packets.publish(topic, payload, id=id))
            await Deadline(TIMEOUT_MS, lambda: self.is_open).run(confirmed.wait())
        except asyncio.TimeoutError:
            raise NetError("timeout", "The broker did not confirm the message.")
        finally:
            del self._unconfirmed[id]


async def connect(
    http: HttpClient, broker: str, greeting: bytes, max_payload_bytes: int
) -> MqttClient:
    connection = await http.connect(_url(broker), greeting, Deadline(TIMEOUT_MS, http.is_online))
    return MqttClient(Duplex(http, connection), max_payload_bytes)


def _url(broker: str) -> Url:
    if url := server_url(broker, _SCHEMES, "mqtt"):
        return url
    advice = "Give the broker as HOST, HOST:PORT or, for TLS, mqtts://HOST."
    raise ChannelError(advice, is_final=True)
