"""What makes any chat service feel native. A service adds only its wire format."""

import asyncio
import os
import time
from typing import TYPE_CHECKING, Any, Callable

from channels.channel import ChannelError, Follower, command_in, step
from channels.link import Content, Outgoing
from channels.receipt_lines import unmarked
from channels.services import formatting
from channels.services.dialect import PLAIN
from channels.services.wire import Wire
from system import keys
from system.text import is_number

if TYPE_CHECKING:
    from agent.turn import Turn
    from channels.channel import Step
    from channels.file import File
    from channels.link import Link
    from channels.services.formatting import Text
    from channels.services.incoming import Incoming
    from tools_registry.approvals import Approval

KEPT_IDS = 16  # Over a restart. A service repeats only what it sent last.
KEPT_OWN_IDS = 64
_BUTTONS = (("once", "Allow once"), ("chat", "For this chat"), ("deny", "Deny"))
_OUTCOMES = {"once": "Allowed once.", "chat": "Allowed for this chat.", "deny": "Denied."}


class BadFormatting(ChannelError):
    """The service could not take the markup. The same text follows without it."""


class ChatService(Wire):
    """A service implements `run`, which calls `take`, and `post`. The rest it has if it says so."""

    dialect = PLAIN
    has_buttons = False  # `post` shows a text's buttons, and each press goes to `press`.
    working_every_s = 0  # How often `set_working` is renewed.
    edit_every_ms = 0  # How soon `edit` may follow.
    burst, gap_ms = 1, 0  # So many messages may go at once, and then one in each gap.

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._latest: list[list[Any]] = []  # Of each chat, its latest message from someone paired.
        self._own_ids: list[str] = []
        self._worked_on: dict[str, Incoming] = {}
        self._owed_ms, self._paced = 0, time.ticks_ms()

    async def post(self, chat: str, text: Text) -> str:
        """Sends one message, and returns its id if it has one. May raise BadFormatting."""
        raise NotImplementedError

    async def edit(self, chat: str, id: str, text: Text) -> None:
        """May raise BadFormatting."""
        raise NotImplementedError

    async def upload(self, chat: str, file: File) -> None:
        """Sends a file of at most `max_file_bytes`."""
        raise NotImplementedError

    async def set_working(self, chat: str, is_working: bool) -> None:
        """False comes once, after the reply."""
        raise NotImplementedError

    async def complete(self, message: Incoming) -> None:
        """Fetches what the message only refers to. Its turn has come, and its sender is paired."""

    def take(self, message: Incoming) -> bool:
        """Passes a message on. True if it is new, meant for the bot, and from someone paired.

        Only then should a cursor be saved, so that strangers cannot wear the flash out.
        """
        link, chat, sender = self.link, message.chat, message.sender
        taken = link.state.get("taken", [])
        if message.id in taken or link.is_repeat(message.id):
            return False
        before = self.latest(chat)
        if not (before and before.absorb(message)):
            is_always = link.facilities.settings[keys.GROUPS_ALWAYS]
            is_meant = is_always or message.is_direct or message.is_addressed
            # A stranger's goes on, as it may be the pairing code.
            if not (is_meant or command_in(message.text)) and link.person(sender):
                return False
            message.is_open = link.receive(
                chat,
                sender,
                message.name,
                message.text,
                lambda: self._read(message),
                message.is_direct,
            )
            if not link.person(sender):
                return False
            self._latest = with_newest(self._latest, [chat, message])
        link.remember(taken=taken[1 - KEPT_IDS :] + [message.id])
        return True

    @property
    def is_pairing(self) -> bool:
        """Whether a stranger's message may be the code."""
        code = self.link.people.code
        return code is not None and code.state == "open"

    def latest(self, chat: str) -> Incoming | None:
        """The last message that was taken there, unless that was long ago."""
        return next((message for where, message in self._latest if where == chat), None)

    def to_react_to(self, chat: str, is_working: bool) -> Incoming | None:
        """The message that gains a mark of work, or loses it, though a later one has come."""
        if is_working and (message := self.latest(chat)):
            self._worked_on[chat] = message
        return self._worked_on.get(chat) if is_working else self._worked_on.pop(chat, None)

    def is_own(self, id: str) -> bool:
        """Whether the bot posted that lately, for a service that names only what is replied to."""
        return id in self._own_ids

    def press(self, sender: str, data: str) -> tuple[str, bool]:
        """What to tell whoever pressed a button, if anything, and whether the buttons should go."""
        person = self.link.person(sender)
        id, _, answer = data.partition(":")
        if not (person and is_number(id) and answer in _OUTCOMES):
            return "", False
        if not person.is_owner:
            return "Only the owner can answer.", False
        is_taken = self.link.facilities.approvals.answer(int(id), answer, person.id)
        return _OUTCOMES[answer] if is_taken else "That request no longer waits.", True

    async def ask(self, chat: str, approval: Approval) -> None:
        if not self.has_buttons:
            await super().ask(chat, approval)
            return
        question = Outgoing(verbatim="Allow this?\n" + unmarked(approval.summary))
        offered = [each for each in _BUTTONS if each[0] in approval.answers]
        question.buttons = [(label, f"{approval.id}:{answer}") for answer, label in offered]
        await self.link.send(chat, question)

    def follow(self, chat: str, turn: Callable[[], Turn | None]) -> Follower:
        # With one socket for all brief uses, it could only take turns with the model.
        has_progress = self.working_every_s or self.edit_every_ms
        if not (has_progress and self.link.http.sockets.can_reserve):
            return Follower()
        from channels.services.progress import Progress

        return Progress(self, chat, turn)

    async def finished(self, chat: str, turn: Turn) -> None:
        """Sends the photos that the agent took or looked at."""
        if not (turn.photos and turn.caller.sees_private and self.max_file_bytes):
            return
        from channels.file import File
        from drivers.camera.photos import Base64Photo

        for photo in turn.photos:
            if type(photo) is Base64Photo and photo.path not in turn.state.get("sent_files", ()):
                file = File.on_card(self.link.facilities.card, photo.path)
                await self.link.send(chat, Outgoing(file=file))

    async def steps(self, chat: str, outgoing: Outgoing) -> list[Step]:
        if outgoing.file:
            return [step(self._send_file, chat, outgoing.file)]
        texts = await self.texts(outgoing.text, outgoing.verbatim)
        if texts:
            texts[-1].buttons = outgoing.buttons
        drafts = [outgoing.draft] + [""] * len(texts)
        return [step(self.write, chat, *each) for each in zip(texts, drafts)]

    async def texts(self, markdown: str, verbatim: str = "") -> list[Text]:
        return await formatting.messages(markdown, verbatim, self.dialect, self.max_text_bytes)

    async def write(self, chat: str, text: Text, draft: str = "") -> str:
        """Sends one message, in place of the draft if there is one. Returns its id."""
        await self.pace()
        try:
            if draft:
                await self.edit(chat, draft, text)
                return draft
            id = await self.post(chat, text)
        except ChannelError as error:
            if isinstance(error, BadFormatting) and text.marked:
                text.marked = ""
                return await self.write(chat, text, draft)
            if not draft or text.is_draft or error.retry_after_s is not None:
                raise
            return await self.write(chat, text)  # Someone may have deleted the draft.
        self._own_ids = self._own_ids[1 - KEPT_OWN_IDS :] + [id] * bool(id)
        return id

    async def pace(self) -> None:
        """Waits until one more message keeps within `burst` and `gap_ms`."""
        now = time.ticks_ms()
        passed_ms = time.ticks_diff(now, self._paced)  # Below 0 only once the ticks have wrapped.
        owed_ms = max(0, self._owed_ms - passed_ms) if passed_ms >= 0 else 0
        self._owed_ms, self._paced = owed_ms + self.gap_ms, now
        await asyncio.sleep_ms(max(0, owed_ms - (self.burst - 1) * self.gap_ms))

    async def _send_file(self, chat: str, file: File) -> None:
        await self.pace()
        await self.upload(chat, file)

    async def _read(self, message: Incoming) -> Content:
        try:
            await self.complete(message)
        finally:
            message.is_open = False
        if not (message.quoted or message.attachments):
            if not message.text.strip() and (message.is_direct or not message.is_addressed):
                raise ChannelError("I cannot read that kind of message. Write it instead.")
            return Content(message.text.strip() or "[Only a mention of you]")
        from channels.services.intake import Intake

        person = self.link.person(message.sender)
        return await Intake(self, bool(person and person.is_owner)).read(message)


def new_id() -> str:
    return os.urandom(12).hex()


def with_newest(entries: list[list[Any]], entry: list[Any]) -> list[list[Any]]:
    """The latest entries, one for each first item."""
    return [other for other in entries if other[0] != entry[0]][1 - KEPT_IDS :] + [entry]
