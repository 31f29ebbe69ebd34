"""WeChat lets a bot send about ten messages for each that it gets, and punishes further tries."""

from typing import Awaitable, Callable

from channels.channel import ChannelError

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
    """One chat's. Text that may not go is held, and goes before the next that may."""

    def __init__(self, max_bytes: int) -> None:
        self.left = MAX_MESSAGES
        self.held: list[str] = []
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

        async def say(words: str) -> str:
            return await self.spend(lambda: send(words + LAST_CALL * (self.left == 1)))

        try:
            while self.held:
                await say(self.held[0])
                self.held.pop(0)
            return await say(text)
        except Rationed:
            if self.held and len((self.held[-1] + "\n\n" + text).encode()) <= self._max_bytes:
                text = self.held.pop() + "\n\n" + text
            self.held = self.held[1 - MAX_HELD :] + [text]
            return ""
