"""What a channel's module implements."""

from typing import TYPE_CHECKING, Awaitable, Callable

from channels.link import Outgoing
from channels.receipt_lines import unmarked
from system.errors import Failure
from system.text import pieces

if TYPE_CHECKING:
    from agent.turn import Turn
    from channels.link import Content, Fetch, Link
    from system.shapes import JsonOut
    from tools_registry.approvals import Approval

    Step = Callable[[], Awaitable[object]]  # Sends one message. It may be tried again.


PLAN_COMMANDS = ("plan", "confirm", "cancel")
COMMANDS = ("allow", "deny", "stop", "new", "help", "start") + PLAN_COMMANDS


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


def step(send: Callable[..., Awaitable[object]], *arguments: object) -> Step:
    return lambda: send(*arguments)


def command_in(text: str) -> str:
    """Some services keep / for themselves, so ! does too. In a group it may end in @name_bot."""
    word, *rest = text[:80].lower().split() or [""]
    name = word[1:].partition("@")[0]
    return (
        name
        if word[:1] in ("/", "!") and name in COMMANDS and (name == "confirm" or not rest)
        else ""
    )


class Follower:
    """Shows a request's progress in its chat. This one shows none."""

    async def hand_over(self) -> str:
        """Stops editing. Returns the id of the message that the reply should replace, if any."""
        return ""

    def close(self) -> None:
        """The request is over, however it ended."""


class Channel:
    """One way to reach the agent from afar."""

    max_text_bytes = 4096  # Of UTF-8, so never more characters, however a service counts them.
    max_file_bytes = 0  # 0 if it carries no files.
    command_mark = "/"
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

    async def steps(self, chat: str, outgoing: Outgoing) -> list[Step]:
        """One for each message that it takes. Services refuse a blank one."""
        whole = "\n\n".join([part for part in (outgoing.text, outgoing.verbatim) if part])
        parts = [each for each in pieces(whole, self.max_text_bytes) if each.strip()]
        fields: list[JsonOut] = [{}] * (len(parts) - 1) + [outgoing.fields]
        return [step(self.send_with, chat, *each) for each in zip(parts, fields)]

    async def ask(self, chat: str, approval: Approval) -> None:
        """Puts an approval to the owner."""
        summary, mark = unmarked(approval.summary), self.command_mark
        question = f"Allow this?\n{summary}\n\nSend {mark}allow or {mark}deny."
        await self.link.send(chat, Outgoing(verbatim=question))

    def follow(self, chat: str, turn: Callable[[], Turn | None]) -> Follower:
        """For a request whose time has come. `turn` gives its turn, once that has begun."""
        return Follower()

    async def finished(self, chat: str, turn: Turn) -> None:
        """Follows a turn's reply, for what is not text."""
