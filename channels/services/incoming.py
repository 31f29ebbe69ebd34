"""A message as it arrives, in the same shape from every service."""

from typing import TYPE_CHECKING, Any, Awaitable, Callable, Protocol

from channels.channel import ChannelError

if TYPE_CHECKING:
    from system.shapes import JsonIn

    class Cipher(Protocol):
        """As `cryptolib.aes` makes one."""

        def decrypt(self, blocks: bytes) -> bytes: ...


PICTURE, VOICE, FILE = "picture", "voice", "file"
MAX_ATTACHMENTS = 4
MAX_QUOTED_BYTES = 16 * 1024  # Of all quotations and files in one message, as the model reads them.
THREAD = " "  # In a chat's id, between its room and its thread. No service has it in either.


class Download:
    """Where a file is. With a `cipher` it is encrypted there, and padded as PKCS #7 says."""

    def __init__(
        self, url: str, headers: dict[str, str] | None = None, cipher: Cipher | None = None
    ) -> None:
        self.url = url
        self.headers = headers
        self.cipher = cipher


class Attachment:
    """`where` may be a function that finds out, when the message's turn has come.

    A FILE that proves to be a picture is taken as one. A VOICE's `name` ends in its format.
    """

    def __init__(
        self,
        kind: str,
        where: Download | Callable[[], Awaitable[Download]],
        name: str = "",
        size: int = 0,
    ) -> None:
        self.kind = kind
        self.where = where
        self.name = name
        self.size = size  # 0 if the service does not say.
        self.is_quoted = False


class Incoming:
    """`text` is the sender's own words, without the mention that calls the bot.

    One with no text, quotation or attachment is answered as unreadable.
    """

    def __init__(
        self, id: str | int, room: str, sender: str, name: str, text: str, thread: str = ""
    ) -> None:
        self.id = id
        self.chat = room + THREAD + thread if thread else room
        self.sender = sender
        self.name = name
        self.text = text
        self.is_direct = False  # Nobody else reads the chat.
        self.is_addressed = False  # It mentions the bot, or replies to it.
        self.quoted = ""  # What it replies to, or forwards.
        self.attachments: list[Attachment] = []
        self.is_sequel = False  # It may belong to the one before, as an album's second photo does.
        self.is_open = False  # It is a request that has not been read yet.
        self.context: Any = None  # The service's own, for `complete` or for the reply.

    def quote(self, text: str, attachments: list[Attachment] | None = None) -> None:
        """Adds someone else's words and files."""
        self.quoted = (self.quoted + "\n\n" + text).strip()
        for attachment in attachments or ():
            copy = Attachment(attachment.kind, attachment.where, attachment.name, attachment.size)
            copy.is_quoted = True
            self.attachments.append(copy)

    async def referred_to(self, call: Awaitable[JsonIn]) -> JsonIn | None:
        """What it quotes may be deleted, or closed to the bot. The sender's words still count."""
        try:
            return await call
        except ChannelError as error:
            self.quote(f"[It could not be fetched. {error}]")
            return None

    def absorb(self, sequel: "Incoming") -> bool:
        """False if the sequel must be a request of its own."""
        is_full = len(self.attachments + sequel.attachments) > MAX_ATTACHMENTS
        is_full |= len(self.text + self.quoted) > MAX_QUOTED_BYTES
        if is_full or not (self.is_open and sequel.is_sequel and sequel.sender == self.sender):
            return False
        self.text = (self.text + "\n" + sequel.text).strip()
        self.quote(sequel.quoted)
        self.attachments += sequel.attachments
        return True


def room_and_thread(chat: str) -> tuple[str, str]:
    room, _, thread = chat.partition(THREAD)
    return room, thread
