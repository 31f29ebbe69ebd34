"""Alerts to a topic on an ntfy server. Nothing comes back, so it keeps no connection."""

import asyncio
from typing import TYPE_CHECKING

from channels.channel import ChannelError
from channels.events import ALERT_RAISED
from channels.services.wire import Wire
from system import text
from system.events import ERROR
from system.net.url import escaped

if TYPE_CHECKING:
    from channels.events import Alert
    from channels.link import Link
    from system.shapes import JsonIn

MAX_WAITING = 16  # Past it, the oldest is dropped.
_MAX_TITLE_BYTES = 200
_MAX_TOPIC_BYTES = 64
_MAX_TEXT_BYTES = 3500  # The server makes an attachment of more than 4,096.
_TOPIC_BYTES = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"


class Ntfy(Wire):
    """The channel to one topic. An alert waits until the server has taken it."""

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        topic = link.values["topic"]
        if escaped(topic, _TOPIC_BYTES) != topic or len(topic) > _MAX_TOPIC_BYTES:
            problem = f"A topic is up to {_MAX_TOPIC_BYTES} letters, digits, - and _."
            raise ChannelError(problem, is_final=True)
        self._waiting: list[Alert] = []
        self._has_come = asyncio.Event()
        link.on_stop = link.events.on(ALERT_RAISED, self._take)

    async def run(self) -> None:
        link = self.link
        if not link.state.get("greeted"):  # It proves the set-up, to the device and to the owner.
            await self._publish({"title": "tabclaw", "text": "Alerts will arrive here."})
            link.remember(greeted=True)
        while True:
            while self._waiting:
                alert = self._waiting[0]
                try:
                    await self._publish(alert)
                except ChannelError as error:
                    if error.is_final or error.retry_after_s:
                        raise
                    link.events.emit(ERROR, {"text": f"An alert was not sent. {error}"})
                self._waiting = [each for each in self._waiting if each is not alert]
            link.online("Subscribe to the topic in the ntfy app.")
            self._has_come.clear()
            await self._has_come.wait()

    def _take(self, alert: Alert) -> None:
        self._waiting = self._waiting[1 - MAX_WAITING :] + [alert]
        self._has_come.set()

    async def _publish(self, alert: Alert) -> None:
        values = self.link.values
        message: JsonIn = {
            "topic": values["topic"],
            "title": text.one_line(alert["title"], _MAX_TITLE_BYTES),
            "message": text.clip(alert["text"], _MAX_TEXT_BYTES),
        }
        headers = {"Authorization": "Bearer " + values["token"]} if values["token"] else {}
        status, answer = await self.call(values["api_url"] + "/", message, headers)
        if status in (401, 403):
            problem = "ntfy refused. Enter an access token that may write to that topic."
            raise ChannelError(problem, is_final=True)
        if status != 200:
            raise self.refusal(answer.get("error", f"HTTP {status}"), status)


def create(link: Link) -> Ntfy:
    return Ntfy(link)
