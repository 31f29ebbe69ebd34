"""WeChat lets a bot send about ten messages for each that it gets, and punishes further tries."""

from typing import Awaitable, Callable

from channels.channel import ChannelError
from system import log

MAX_MESSAGES = 10
MAX_HELD = 8  # For one chat, each as long as a message may be. Past it, the oldest is dropped.
LAST_CALL = "\n\n(WeChat lets me send no more until you write again.)"


class Rationed(ChannelError):
    """Nothing more may go to that chat, and nothing is tried, until its person writes."""

    def __init__(self) -> None:
        super().__init__(
            "WeChat rations a bot's messages. Write to it there, and it can send again."
        )


class Ration:
    """One chat's. Text that may not go is held, until its person writes."""

    def __init__(self, max_bytes: int, held: list[str]) -> None:
        self.left = 0 if held else MAX_MESSAGES
        self.held = held
        self._max_bytes = max_bytes

    async def spend(self, send: Callable[[], Awaitable[str]]) -> str:
        if not self.left:
            raise Rationed()
        try:
            id = await send()
        except Rationed:
            self.left = 0
            raise
        self.left = max(0, self.left - 1)
        return id

    async def send_or_hold(self, text: str, send: Callable[[str], Awaitable[str]]) -> str:
        """The message's id, or nothing if it is `held`."""
        if not self.held and (id := await self._say(text, send)) is not None:
            return id
        held = self.held
        if held and len((held[-1] + "\n\n" + text).encode()) <= self._max_bytes:
            held, text = held[:-1], held[-1] + "\n\n" + text
        self.held = held[1 - MAX_HELD :] + [text]
        return ""

    async def release_one(self, send: Callable[[str], Awaitable[str]]) -> None:
        try:
            if await self._say(self.held[0], send) is None:
                return
        except ChannelError as error:
            if error.retry_after_s is not None:
                raise
            log.warning(f"A held message was dropped. {error}")  # Or it would bar all the rest.
        self.held = self.held[1:]

    async def _say(self, text: str, send: Callable[[str], Awaitable[str]]) -> str | None:
        try:
            return await self.spend(lambda: send(text + LAST_CALL * (self.left == 1)))
        except Rationed:
            return None
