"""The link of a channel that is on. It makes the channel, and connects it again when it drops."""

import asyncio
import random
from typing import TYPE_CHECKING, Callable

from channels import sending
from channels.channel import Channel, ChannelError
from channels.events import CHANNEL
from channels.link import Link
from system import log
from system.errors import ENOSPC, storage_full
from system.events import ERROR, WIFI
from system.net import NetError
from system.net.deadline import Deadline

if TYPE_CHECKING:
    from channels.channel import Step
    from channels.link import Outgoing

    Create = Callable[[Link], Channel]

FIRST_RETRY_MS = 1000
LONGEST_RETRY_MS = 5 * 60_000
STEADY_S = 60  # A server that lets the device in and then drops it is backed off from too.
CONNECT_WAIT_MS = 30_000
OFFLINE_WAIT_MS = 24 * 3_600_000


class RunningLink(Link):
    """A link as the device sees it, with the channel at its other end."""

    def start(self, create: Create | None) -> None:
        """Without `create`, the channel is made by that of its kind's module."""
        self.channel = Channel(self)
        self._sending = asyncio.Lock()
        self._retry_ms = FIRST_RETRY_MS
        self._stopped = False
        self._task = asyncio.create_task(self._keep_running(create or _create_by_module))

    def stop(self) -> None:
        self._stopped = True
        self._task.cancel()
        self.on_stop()

    async def send(self, chat: str, outgoing: Outgoing) -> None:
        """It waits out a gap in Wi-Fi, and goes on from the piece that failed."""
        connecting, offline = Deadline(CONNECT_WAIT_MS), Deadline(OFFLINE_WAIT_MS)
        async with self._sending:
            if not self.http.is_online():
                await self._wait_out_gap(offline)
            elif self.status == "connecting":  # A job may be due at boot.
                await self._wait(connecting, CHANNEL, lambda: self.status != "connecting")
            for step in await self.channel.steps(chat, outgoing):
                while not await self._try_to_send(step, offline):
                    await self._wait_out_gap(offline)

    async def _try_to_send(self, step: Step, offline: Deadline) -> bool:
        """False if it failed, and a gap in Wi-Fi may be why."""
        changes = []
        unsubscribe = self.events.on(WIFI, lambda wifi: changes.append(wifi["state"]))
        try:
            await sending.with_retries(step)
            return True
        except (NetError, ChannelError):
            if offline.left_ms() and (changes or not self.http.is_online()):
                return False
            raise
        finally:
            unsubscribe()

    async def _wait_out_gap(self, offline: Deadline) -> None:
        log.info(f"{self.kind.title}: a message waits for Wi-Fi")
        await self._wait(offline, WIFI, self.http.is_online)
        if self.http.is_online() and not self._stopped:
            await self._wait(Deadline(CONNECT_WAIT_MS), CHANNEL, lambda: self.status == "online")
        if self._stopped:
            raise ChannelError("The channel is off.")

    async def _wait(self, patience: Deadline, kind: str, is_met: Callable[[], bool]) -> None:
        try:
            await patience.run(self.events.until((kind,), is_met))
        except asyncio.TimeoutError:
            pass  # The send will say what is wrong.

    async def _keep_running(self, create: Create) -> None:
        while True:
            if not self.http.is_online():
                self._enter("connecting", "Waiting for Wi-Fi.")
                await self.events.until((WIFI,), self.http.is_online)
            pause_ms = 0
            try:
                await self._connect(create)
                self._enter("connecting")
            except ChannelError as error:
                self._enter("failed", str(error))
                if error.is_final:
                    self.events.emit(ERROR, {"text": f"{self.kind.title}: {error}"})
                    return
                pause_ms = 1000 * (error.retry_after_s or 0)
            except NetError as error:
                self._enter("failed", error.message)
            except OSError as error:
                self._enter("failed", _cause_of(error))
            except Exception as error:  # An answer of a shape that nobody foresaw.
                log.exception(self.kind.title + " failed", error)
                self._enter("failed", "The firmware hit a fault. Its details are in the log.")
            # Jitter keeps a fleet from coming back to one server in step.
            pause_ms = max(pause_ms, self._retry_ms + random.randrange(self._retry_ms // 4))
            self._retry_ms = min(2 * self._retry_ms, LONGEST_RETRY_MS)
            await asyncio.sleep_ms(min(pause_ms, LONGEST_RETRY_MS))

    async def _connect(self, create: Create) -> None:
        for field in self.kind.fields:
            if self.values[field.name] is None:  # A secret, lost with the device's key.
                raise ChannelError(f"Enter its {field.label} again.", is_final=True)
        if type(self.channel) is Channel:
            self.channel = create(self)
        await self.http.sockets.reserve(self.kind.sockets)
        try:
            await self.channel.run()
        finally:
            lasted_s = self.clock.uptime_s() - self._online_since_s
            if self.status == "online" and lasted_s >= STEADY_S:
                self._retry_ms = FIRST_RETRY_MS
            if self._standing_http:
                self._standing_http.close()
            self.http.sockets.release(self.kind.sockets)


def _cause_of(error: OSError) -> str:
    return storage_full().message if error.errno == ENOSPC else f"The connection broke ({error})."


def _create_by_module(link: Link) -> Channel:
    channel: Channel = __import__(link.kind.module, None, None, ("create",)).create(link)
    return channel
