"""Listens for cameras at the allowed addresses. Each is a chat, named for its address."""

import asyncio
from typing import TYPE_CHECKING, Callable

from channels.channel import Channel, ChannelError
from firmware.features.maixcam import detections
from firmware.features.maixcam.objects import Splitter
from system import jsontext, log
from system.net import NetError
from system.net.deadline import Deadline
from system.net.listener import Listener
from system.text import is_number

if TYPE_CHECKING:
    from socket import SocketType

    from channels.link import Link
    from system.shapes import JsonIn, JsonOut
    from tools_registry.registry import Registry

MAX_CAMERAS = 4
WRITE_TIMEOUT_MS = 10_000
_ADMIT_TIMEOUT_MS = 60_000
_READ_BYTES = 512  # Each byte is looked at in Python, so this is a short turn of the loop.


class MaixCam(Channel):
    """The channel to the cameras."""

    has_fields = True

    def __init__(
        self, link: Link, registry: Registry, listen_at: Callable[[int], tuple[str, int]]
    ) -> None:
        super().__init__(link)
        self._registry = registry
        self._listen_at = listen_at
        self._allowed = _addresses(link.values["allowed"])
        self._detections = detections.Detections(link.clock, link.events)
        self._cameras: dict[str, tuple[asyncio.StreamReader, asyncio.Task[None]]] = {}
        self._refused = ""

    async def run(self) -> None:
        listener = Listener(self._listen_at(self.link.values["port"]))
        try:
            self._registry.add_group(self._detections.group())
            self._show()
            while True:
                await listener.wait()
                await self._admit(listener)
        finally:
            listener.close()
            self._registry.remove_group(detections.GROUP)
            for address in list(self._cameras):
                self._drop(address)

    async def send_with(self, chat: str, text: str, fields: JsonOut) -> None:
        if chat not in self._cameras:
            raise NetError("offline", f"The camera at {chat} is not connected.")
        stream = self._cameras[chat][0]
        command = {"type": "command", "timestamp": 0, "message": text, "chat_id": "default"}
        command.update(fields)
        try:
            await Deadline(WRITE_TIMEOUT_MS).run(stream.awrite(jsontext.dumps(command).encode()))
        except (OSError, asyncio.TimeoutError):
            if self._cameras.get(chat, (None,))[0] is stream:
                self._drop(chat)
            raise NetError("dropped", f"The camera at {chat} stopped listening.")

    async def _admit(self, listener: Listener) -> None:
        sockets = self.link.http.sockets
        await sockets.take(Deadline(_ADMIT_TIMEOUT_MS))
        try:
            socket, address = listener.accept() or (None, "")
            if socket and not self._keep(socket, address):
                socket.close()
        finally:
            sockets.give_back()
        self._show()

    def _keep(self, socket: SocketType, address: str) -> bool:
        if address not in self._allowed:
            self._refused = self._refused or address  # The first only: a scan makes no noise.
            return False
        if address in self._cameras:  # It lost power, and never closed that connection.
            self._drop(address)
        try:
            self.link.http.sockets.keep()
        except NetError as error:
            log.warning(f"MaixCAM: {address} was turned away. {error.message}")
            return False
        stream = asyncio.StreamReader(socket)
        self._cameras[address] = stream, asyncio.create_task(self._read(stream, address))
        return True

    async def _read(self, stream: asyncio.StreamReader, address: str) -> None:
        splitter = Splitter()
        try:
            while data := await stream.read(_READ_BYTES):
                for message in splitter.feed(data):
                    self._take(address, message)
        except ValueError as error:
            log.warning(f"MaixCAM: {address} was cut off for a message, as {error}.")
        except OSError:
            pass  # It will connect again.
        self._drop(address)
        self._show()

    def _take(self, address: str, message: JsonIn) -> None:
        kind, data = message.get("type"), message.get("data")
        data = data if isinstance(data, dict) else {}
        if kind == "person_detected":
            self._detections.add(address, data)
        elif kind == "ask" and isinstance(data.get("text"), str):
            self.link.receive(address, address, address, data["text"])

    def _drop(self, address: str) -> None:
        stream, reader = self._cameras.pop(address)
        if reader is not asyncio.current_task():
            reader.cancel()
        stream.s.close()
        self.link.http.sockets.release(1)

    def _show(self) -> None:
        connected = ", ".join(sorted(self._cameras))
        detail = f"Connected: {connected}." if connected else "No camera is connected."
        self.link.online(detail + (f" Turned away {self._refused}." if self._refused else ""))


def _addresses(typed: str) -> list[str]:
    addresses = []
    for word in typed.replace(",", " ").replace(";", " ").split():
        numbers = [int(part) if is_number(part) else 256 for part in word.split(".")]
        if len(numbers) != 4 or max(numbers) > 255:
            raise ChannelError(f"{word} is not an address such as 192.168.1.50.", is_final=True)
        addresses.append(".".join(map(str, numbers)))
    if not 0 < len(addresses) <= MAX_CAMERAS:
        raise ChannelError(f"Allow from one to {MAX_CAMERAS} addresses.", is_final=True)
    return addresses
