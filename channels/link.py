"""Keeps one channel running, and is all that the channel needs of the device."""

import asyncio
import random
from typing import TYPE_CHECKING, Any

from channels import sending
from channels.channel import Channel, ChannelError
from channels.events import CHANNEL
from channels.people import Person
from system import files, log
from system.events import ERROR
from system.net import HttpClient, NetError
from system.net.deadline import Deadline

if TYPE_CHECKING:
    from channels.channel import Fetch
    from channels.kind import Kind

STATE_FORMAT = 1
FIRST_RETRY_MS = 1000
LONGEST_RETRY_MS = 5 * 60_000
STEADY_S = 60  # A server that lets the device in and then drops it is backed off from too.
CONNECT_WAIT_MS = 30_000
REMEMBERED_IDS = 64
_POLL_MS = 100


class Link:
    """`status` is connecting, online or failed, and `detail` says more."""

    def __init__(self, kind: Kind, values: dict[str, Any], state_path: str, parts: Any) -> None:
        self.kind = kind
        self.values = values
        self.parts = parts
        self.http: HttpClient = parts.http
        self.state = files.load_or_set_aside(state_path, STATE_FORMAT) or {}
        self.status, self.detail, self.qr = "connecting", "", ""
        self.channel = Channel(self)
        self._state_path = state_path
        self._standing_http: HttpClient | None = None
        self._seen: list[Any] = []
        self._sending = asyncio.Lock()
        self._retry_ms = FIRST_RETRY_MS
        self._online_since_s = 0
        self._task = asyncio.create_task(self._keep_running())

    def online(self, detail: str = "") -> None:
        if self.status != "online":
            self._online_since_s = self.parts.clock.uptime_s()
        self._enter("online", detail)

    def show(self, detail: str, qr: str = "") -> None:
        """Puts a line, and a QR code of the text `qr`, on the channel's page in Settings."""
        self._enter(self.status, detail, qr)

    def remember(self, **changes: Any) -> None:
        """Adds to `state`, which is private and outlasts a restart."""
        state = self.state | changes
        if state != self.state:
            self.state = state
            files.save_record(self._state_path, STATE_FORMAT, state)

    def is_repeat(self, message_id: Any) -> bool:
        if message_id in self._seen:
            return True
        self._seen = self._seen[1 - REMEMBERED_IDS :] + [message_id]
        return False

    def standing_http(self) -> HttpClient:
        """A client on the channel's reserved socket, for a long poll."""
        self._standing_http = self._standing_http or self.http.on_reserved_socket()
        return self._standing_http

    def person(self, sender: str) -> Person | None:
        """None for a stranger."""
        if not self.kind.pairs:
            return Person(0, self.kind.name, sender, sender, is_owner=False)
        person: Person | None = self.parts.people.find(self.kind.name, sender)
        return person

    def receive(
        self, chat: str, sender: str, name: str, text: str, fetch: Fetch | None = None
    ) -> None:
        """`fetch` gets a photo or the like in place of `text`, once it is that message's turn."""
        self.parts.dispatcher.receive(self, chat, sender, name, text, fetch)

    def answer(self, sender: str, approval_id: int, answer: str) -> bool:
        """False if the sender is not the owner, or that approval no longer waits."""
        person = self.person(sender)
        return bool(person and person.is_owner and self.parts.approvals.answer(approval_id, answer))

    async def send(self, chat: str, text: str) -> None:
        """Sends text of any length. Two long texts never mingle."""
        patience = Deadline(CONNECT_WAIT_MS)
        async with self._sending:
            while self.status == "connecting" and patience.left_ms():  # A job may be due at boot.
                await asyncio.sleep_ms(_POLL_MS)
            await sending.send(self.channel, chat, text)

    def stop(self) -> None:
        self._task.cancel()

    async def _keep_running(self) -> None:
        while True:
            while self.parts.wifi.state != "online":
                self._enter("connecting", "Waiting for Wi-Fi.")
                await asyncio.sleep_ms(_POLL_MS)
            pause_ms = 0
            try:
                await self._connect()
                self._enter("connecting")
            except ChannelError as error:
                self._enter("failed", str(error))
                if error.is_final:
                    self.parts.events.emit(ERROR, {"text": f"{self.kind.title}: {error}"})
                    return
                pause_ms = 1000 * (error.retry_after_s or 0)
            except NetError as error:
                self._enter("failed", error.message)
            except OSError as error:
                self._enter("failed", f"The connection broke ({error}).")
            except Exception as error:  # An answer of a shape that nobody foresaw.
                log.exception(self.kind.title + " failed", error)
                self._enter("failed", "The firmware hit a fault. Its details are in the log.")
            # Jitter keeps a fleet from coming back to one server in step.
            pause_ms = max(pause_ms, self._retry_ms + random.randrange(self._retry_ms // 4))
            self._retry_ms = min(2 * self._retry_ms, LONGEST_RETRY_MS)
            await asyncio.sleep_ms(min(pause_ms, LONGEST_RETRY_MS))

    async def _connect(self) -> None:
        if type(self.channel) is Channel:
            self.channel = __import__(self.kind.module, None, None, ("create",)).create(self)
        await self.http.sockets.reserve(self.kind.sockets)
        try:
            await self.channel.run()
        finally:
            lasted_s = self.parts.clock.uptime_s() - self._online_since_s
            if self.status == "online" and lasted_s >= STEADY_S:
                self._retry_ms = FIRST_RETRY_MS
            if self._standing_http:
                self._standing_http.close()
            self.http.sockets.release(self.kind.sockets)

    def _enter(self, status: str, detail: str = "", qr: str = "") -> None:
        if (status, detail, qr) != (self.status, self.detail, self.qr):
            self.status, self.detail, self.qr = status, detail, qr
            log.info(f"{self.kind.title}: {status} {detail}".rstrip())
            self.parts.events.emit(CHANNEL, {"name": self.kind.name, "state": status})
