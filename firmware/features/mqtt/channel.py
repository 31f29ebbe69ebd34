"""The device on an MQTT broker: its state, questions for the agent, and signed app pushes."""

import asyncio
import binascii
from typing import TYPE_CHECKING

from channels.channel import Channel, ChannelError, refusing
from firmware.features.mqtt import client, discovery, packets
from firmware.features.mqtt.state import FOLLOWS, DeviceState
from system import jsontext, text
from system.errors import Failure, explain
from system.net import NetError

if TYPE_CHECKING:
    from channels.link import Link
    from firmware.features.app_pushes.packages import Packages
    from system.shapes import JsonOut

MAX_CHAT_BYTES = 64
KEPT_IDS = 16
_MAX_SENDER_BYTES = 128
_MAIN_CHAT = "default"


class Mqtt(Channel):
    """The channel to one broker."""

    max_text_bytes = 64 * 1024
    has_fields = True

    def __init__(self, link: Link, mac: str, state: DeviceState, packages: Packages) -> None:
        super().__init__(link)
        prefix = link.values["prefix"].rstrip("/")
        if not prefix or "+" in prefix or "#" in prefix:
            raise ChannelError("The topic prefix must be a name without + or #.", is_final=True)
        self._mac = mac
        self._state = state
        self._packages = packages
        self._id = mac.replace(":", "").lower()
        self._home = f"{prefix}/{self._id}"
        self._pushes = (self._home + "/push", prefix + "/all/push")
        self._client: client.MqttClient | None = None

    async def run(self) -> None:
        link, values, home = self.link, self.link.values, self._home
        will = (home + "/status", "offline")
        greeting = packets.connect(
            "tabclaw" + self._id, client.KEEP_ALIVE_S, will, values["username"], values["password"]
        )
        http, max_bytes = link.standing_http(), self._packages.max_bytes
        with await client.connect(http, values["broker"], greeting, max_bytes) as broker:
            await broker.start([topic + "/#" for topic in self._pushes + (home + "/ask",)])
            self._client = broker
            for topic, config in discovery.announcements(self._id, self._mac, home):
                await broker.publish(topic, config, retain=True)
            reporter = asyncio.create_task(self._report_state(broker))
            try:
                await self._listen(broker)
            finally:
                reporter.cancel()

    async def send_with(self, chat: str, text: str, fields: JsonOut) -> None:
        if not (self._client and self._client.is_open):
            raise NetError("offline", "The broker is not connected.")
        topic = self._home + ("/reply" if chat == _MAIN_CHAT else "/reply/" + chat)
        await self._client.deliver(topic, jsontext.dumps(dict(fields, text=text)))

    async def _listen(self, broker: client.MqttClient) -> None:
        while True:
            packet = await broker.receive()
            if packet.kind == packets.SUBACK:
                await broker.publish(self._home + "/status", "online", retain=True)
                self.link.online("Its topics start with " + self._home)
            elif _is_under(packet.topic, self._home + "/ask"):
                self._take_question(packet)
            elif any(_is_under(packet.topic, topic) for topic in self._pushes):
                await self._take_push(broker, packet)
            await broker.acknowledge(packet)

    def _take_question(self, packet: packets.Packet) -> None:
        link, body = self.link, packet.body
        chat = packet.topic[len(self._home + "/ask/") :] or _MAIN_CHAT
        taken = link.state.get("taken", [])
        id = f"{packet.id}:{binascii.crc32(body or b''):x}"
        is_repeat = packet.is_retained or (packet.is_duplicate and id in taken)
        if is_repeat or body == b"" or len(chat.encode()) > MAX_CHAT_BYTES:
            return
        try:
            fetch = None if body else refusing("That message is too long.")
            question = (body or b"").decode()
        except UnicodeError:
            fetch, question = refusing("That message is not UTF-8 text."), ""
        # A message does not say who published it, so it is the broker that is paired.
        sender = text.clip(link.values["broker"], _MAX_SENDER_BYTES)
        link.receive(chat, sender, sender, question, fetch)
        if packet.id and link.person(sender):
            link.remember(taken=taken[1 - KEPT_IDS :] + [id])

    async def _take_push(self, broker: client.MqttClient, packet: packets.Packet) -> None:
        packages = self._packages
        if packet.body == b"":  # Someone clears a retained one.
            return
        try:
            if packet.body is None:
                raise Failure("too_large", f"A package is at most {packages.max_bytes} bytes.")
            result = await packages.install(packet.body, by="mqtt") | {"ok": True}
        except Failure as error:
            if error.code == "replayed" and (packet.is_retained or packet.is_duplicate):
                return
            result = {"ok": False, "err": error.code, "detail": str(error)}
        except OSError as error:
            result = {"ok": False, "err": "storage", "detail": explain(error).message}
        await broker.publish(self._home + "/pushed", jsontext.dumps(result))

    async def _report_state(self, broker: client.MqttClient) -> None:
        try:
            while True:
                await self._publish_until_changed(broker)
        except NetError:
            pass  # The reader reports it.

    async def _publish_until_changed(self, broker: client.MqttClient) -> None:
        state = self._state.describe()
        await broker.publish(self._home + "/state", jsontext.dumps(state), retain=True)
        await self.link.events.until(FOLLOWS, lambda: self._state.describe() != state)


def _is_under(topic: str, root: str) -> bool:
    return (topic + "/").startswith(root + "/")
