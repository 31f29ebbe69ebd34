"""What a channel is given: its settings, its private state, and the ways to the device."""

import asyncio
from typing import TYPE_CHECKING, Awaitable, Callable, Protocol

from channels.events import CHANNEL
from channels.people import Person
from system import log, waiting
from system.errors import explain
from system.setting import SettingError
from system.text import is_number

if TYPE_CHECKING:
    from agent.turn import Photo
    from channels.file import File
    from channels.kind import Kind
    from channels.people import People
    from system.card import Card
    from system.events import Events
    from system.net import HttpClient
    from system.settings import Settings
    from system.shapes import JsonIn, JsonOut
    from tools_registry.approvals import Approvals
    from tools_registry.commands import Commands

    Fetch = Callable[[], Awaitable["Content"]]  # The sender is told of its Failure.
    Receive = Callable[["Link", str, str, str, str, Fetch | None, bool], bool]

    class Transcriber(Protocol):
        """What turns a voice message into text."""

        @property
        def can_transcribe(self) -> bool: ...
        async def transcribe(
            self, read: Callable[[], Awaitable[bytes]], format: str, size: int
        ) -> str: ...


REMEMBERED_IDS = 64


class Content:
    """A request. `text` is the sender's own, and `quoted` is outside text from `source`."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.quoted = self.source = ""
        self.photos: list[Photo] = []
        self.saved: list[str] = []  # The paths of the files that came with it.


class Outgoing:
    """What goes to a chat: `text` in Markdown and then `verbatim` as it is, or else a `file`.

    It takes the place of the message whose id is `draft`. `fields` are for a channel that has them.
    """

    def __init__(
        self, text: str = "", verbatim: str = "", draft: str = "", file: File | None = None
    ) -> None:
        self.text = text
        self.verbatim = verbatim
        self.draft = draft
        self.file = file
        self.fields: JsonOut = {}
        self.buttons: list[tuple[str, str]] = []


class Facilities:
    """What every channel may use of the device."""

    def __init__(
        self, settings: Settings, approvals: Approvals, card: Card, commands: Commands
    ) -> None:
        self.settings = settings
        self.approvals = approvals
        self.card = card
        self.commands = commands
        self.transcriber: Transcriber | None = None  # For voice messages. A feature sets it.


class Link:
    """One channel's tie to the device. `status` is connecting, online or failed."""

    def __init__(
        self,
        kind: Kind,
        values: JsonIn,
        http: HttpClient,
        people: People,
        events: Events,
        receive: Receive,
        facilities: Facilities,
    ) -> None:
        self.kind = kind
        self.values = values
        self.http = http
        self.clock = http.clock
        self.people = people
        self.events = events
        self.facilities = facilities
        self.state = kind.state_file.load()
        self.status, self.detail, self.qr = "connecting", "", ""
        self.on_stop: Callable[[], None] = lambda: None  # For what outlasts a connection.
        self.wants_code = False  # `detail` asks the owner for one.
        self._code, self._has_code = "", asyncio.Event()
        self._receive = receive
        self._standing_http: HttpClient | None = None
        self._seen: list[object] = []
        self._online_since_s = 0

    def online(self, detail: str = "") -> None:
        if self.status != "online":
            self._online_since_s = self.clock.uptime_s()
        self._enter("online", detail)

    def show(self, detail: str, qr: str = "") -> None:
        """Puts a line, and a QR code of the text `qr`, on the channel's page in Settings."""
        self._enter(self.status, detail, qr)

    async def ask_for_code(self, question: str, limit_ms: int) -> str:
        """What the owner then types for a login, or nothing if they do not."""
        self._code, self.wants_code = "", True
        self._has_code.clear()
        self.show(question)
        try:
            await waiting.wait(self._has_code, limit_ms)
        finally:
            self.wants_code = False
        self.show("")
        return self._code

    def give_code(self, typed: str) -> None:
        code = "".join(typed.split())
        if not self.wants_code:
            raise SettingError(f"{self.kind.title} is not asking for a number.")
        if not is_number(code):
            raise SettingError("Type the digits that your phone shows.")
        self._code = code
        self._has_code.set()

    def remember(self, **changes: object) -> None:
        """Adds to `state`, which is private and outlasts a restart."""
        state = self.state | changes
        if state != self.state:
            self.state = state
            try:
                self.kind.state_file.save(state)
            except OSError as error:  # The connection is sound, and the sender must hear why.
                log.warning(f"{self.kind.title}'s place was not saved. {explain(error).message}")

    def is_repeat(self, message_id: object) -> bool:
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
        return self.people.find(self.kind.name, sender)

    def receive(
        self,
        chat: str,
        sender: str,
        name: str,
        text: str,
        fetch: Fetch | None = None,
        is_direct: bool = False,
    ) -> bool:
        """`fetch` gets a photo or the like in place of `text`, once it is that message's turn.

        A chat is taken for a group, unless it `is_direct` or its id ends in the sender's.
        Returns whether it now waits as a request for the agent.
        """
        return self._receive(self, chat, sender, name, text, fetch, is_direct)

    async def send(self, chat: str, outgoing: Outgoing) -> None:
        """Sends text of any length. Two long texts never mingle."""
        raise NotImplementedError

    def _enter(self, status: str, detail: str = "", qr: str = "") -> None:
        if (status, detail, qr) != (self.status, self.detail, self.qr):
            self.status, self.detail, self.qr = status, detail, qr
            log.info(f"{self.kind.title}: {status} {detail}".rstrip())
            self.events.emit(CHANNEL, {"name": self.kind.name, "state": status})
