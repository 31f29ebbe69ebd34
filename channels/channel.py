"""What a channel's module implements."""

from typing import TYPE_CHECKING, Awaitable, Callable, Protocol

from channels.receipt_lines import unmarked
from system.errors import Failure

if TYPE_CHECKING:
    from agent.turn import Turn
    from channels.link import Content, Fetch, Link
    from system.shapes import JsonOut
    from tools_registry.approvals import Approval

    class Transcriber(Protocol):
        """What turns a voice message into text."""

        @property
        def can_transcribe(self) -> bool: ...
        async def transcribe(
            self, read: Callable[[], Awaitable[bytes]], format: str, size: int
        ) -> str: ...


class ChannelError(Failure):
    """A refusal by the service. The message is for the owner, and holds no secret.

    `retry_after_s` is the pause that the service asked for; without it a send is not repeated.
    `is_final` says that reconnecting cannot help until the channel is set up again.
    """

    def __init__(
        self, message: str, retry_after_s: int | None = None, is_final: bool = False
    ) -> None:
        super().__init__("channel", message)
        self.retry_after_s = retry_after_s
        self.is_final = is_final


def refusing(reason: str) -> Fetch:
    """For a message that cannot be read. Only someone who is paired is told why."""

    async def fetch() -> Content:
        raise ChannelError(reason)

    return fetch


class Channel:
    """One way to reach the agent from afar."""

    max_text_bytes = 4096  # Of UTF-8, so never more characters, however a service counts them.
    has_fields = False  # A program reads its messages, so receipts go beside the text, not in it.

    def __init__(self, link: Link) -> None:
        self.link = link

    async def run(self) -> None:
        """The life of one connection. It is called again, with backoff, whenever it ends."""
        raise NotImplementedError

    async def send(self, chat: str, text: str) -> None:
        """Sends one message of at most `max_text_bytes`."""
        raise ChannelError("This channel sends no messages of its own.")

    async def send_with(self, chat: str, text: str, fields: JsonOut) -> None:
        """A channel that `has_fields` overrides this in place of `send`."""
        await self.send(chat, text)

    async def ask(self, chat: str, approval: Approval) -> None:
        """Puts an approval to the owner. Override it where the service has buttons."""
        summary = unmarked(approval.summary)
        await self.link.send(chat, f"Allow this?\n{summary}\n\nSend /allow or /deny.")

    async def finished(self, chat: str, turn: Turn) -> None:
        """Follows a turn's reply, for what is not text."""
