"""The field that a message is typed in, its draft, and the sending of it."""

import asyncio
from typing import TYPE_CHECKING, Callable

import lvgl as lv

from agent.caller import AT_DEVICE
from system.errors import Failure
from ui import icons, theme, widgets
from ui.banners import Banner
from ui.field import TextField

if TYPE_CHECKING:
    from ui.page import Page
    from ui.parts import ScreenParts

MAX_MESSAGE_CHARS = 8000
NO_MODEL = "There is no model to answer yet. Tap here to set one."
_PAUSE_MS = 1500  # In the typing, after which the draft is stored.


class Composer:
    """Each conversation has its own draft, which outlasts a power cut."""

    def __init__(
        self, page: Page, footer: lv.obj, parts: ScreenParts, choose_model: Callable[[], object]
    ) -> None:
        self.request_id: int | None = None  # Of the last message, unless that had to wait.
        self._page = page
        self._parts = parts
        self._choose_model = choose_model
        self._session_id = 0
        self._stored = ""
        self._unstored = page.shell.app.memory  # The drafts that a full flash had no room for.
        self._typed = asyncio.Event()
        self._field = TextField(
            page,
            footer,
            "Message",
            max_chars=MAX_MESSAGE_CHARS,
            is_multiline=True,
            enter="Send",
            on_enter=self.send_typed,
            on_change=self._typed.set,
        )
        widgets.styled(self._field.frame, flex_grow=1)
        page.on_close(self._keep_draft)
        page.spawn(self._keep_drafts_forever)

    def enter(self, session_id: int) -> None:
        self._keep_draft()
        self._session_id = session_id
        self._stored = self._parts.conversations.get(session_id).draft()
        self._field.text = self._unstored.pop(session_id, self._stored)

    def send(self, text: str | None) -> bool:
        """Whether it was taken, to start now or in its turn. With None, it retries."""
        page, parts = self._page, self._parts
        if not parts.agent.can_answer:
            banner = Banner(icons.MODEL, theme.WARNING, NO_MODEL, on_tap=self._choose_model)
            page.shell.banners.show(page, banner)
            return False
        try:
            self.request_id = parts.backlog.send(text, self._session_id, AT_DEVICE)
        except Failure as refusal:
            is_lasting = refusal.code != "chat_busy"
            page.shell.banners.error(refusal.message, page, lambda: is_lasting or parts.agent.turns)
            return False
        page.shell.banners.clear(page)
        page.shell.keyboard.hide()
        return True

    def send_typed(self) -> None:
        text = self._field.text.strip()
        if text and self.send(text):
            self._field.text = ""
            self._keep_draft()

    def send_or_keep(self, text: str) -> None:
        if not self.send(text):
            self.add(text)

    def take_words(self, words: str) -> int | None:
        """Sends them, unless there is a draft to add them to. Gives the id of a turn that began."""
        self.request_id = None
        self.add(words, " ") if self._field.text.strip() else self.send_or_keep(words)
        return self.request_id

    def add(self, text: str, gap: str = "\n") -> None:
        draft = self._field.text.rstrip()
        self._field.text = draft + gap + text if draft and text else draft + text
        self._keep_draft()

    async def _keep_drafts_forever(self) -> None:
        while True:
            await self._typed.wait()
            while self._typed.is_set():
                self._typed.clear()
                await asyncio.sleep_ms(_PAUSE_MS)
            self._keep_draft()

    def _keep_draft(self) -> None:
        id, text, conversations = self._session_id, self._field.text, self._parts.conversations
        self._unstored.pop(id, None)
        if text != self._stored and conversations.exists(id):
            try:
                conversations.get(id).keep_draft(text)
                self._stored = text
            except OSError:
                self._unstored[id] = text
