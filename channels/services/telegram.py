"""A Telegram bot, by long poll."""

import asyncio
from typing import TYPE_CHECKING

from channels import sending
from channels.channel import ChannelError
from channels.receipt_lines import unmarked
from channels.services.service import IDLE_POLL_PAUSE_MS
from channels.services.telegram_bot import POLL_S, Bot
from channels.services.telegram_media import Media
from system import log
from system.net import NetError

if TYPE_CHECKING:
    from agent.turn import Turn
    from channels.channel import Transcriber
    from channels.link import Link
    from system.card import Card
    from system.shapes import JsonIn
    from tools_registry.approvals import Approval, Approvals

UPDATES_IN_A_POLL = 4  # So that the longest messages still fit in one answer.
_BUTTONS = (("once", "Allow once"), ("chat", "For this chat"), ("deny", "Deny"))
_OUTCOMES = {"once": "Allowed once.", "chat": "Allowed for this chat.", "deny": "Denied."}


class Telegram(Bot):
    """The channel to Telegram."""

    def __init__(
        self, link: Link, approvals: Approvals, card: Card, transcriber: Transcriber | None
    ) -> None:
        super().__init__(link)
        self._approvals = approvals
        self._media = Media(self, card, transcriber)
        self._offset = 0  # It is not stored: `take` drops what comes again after a restart.

    async def run(self) -> None:
        bot = await self.method("getMe", {})
        await self._poll(0)
        self.link.online(f"Write to @{bot['username']} in Telegram.")
        while True:
            await self._poll(POLL_S)

    async def send(self, chat: str, text: str, **more: object) -> None:
        # No parse mode, so markup stays text; no preview, so no link is fetched unasked.
        message = {"chat_id": int(chat), "text": text} | more
        await self.method("sendMessage", message | {"link_preview_options": {"is_disabled": True}})

    async def ask(self, chat: str, approval: Approval) -> None:
        question = "Allow this?\n" + unmarked(approval.summary)
        pieces = list(sending.pieces(question, self.max_text_bytes))
        await self.link.send(chat, "".join(pieces[:-1]))
        offered = [each for each in _BUTTONS if each[0] in approval.answers]
        row = [{"text": label, "callback_data": f"{approval.id}:{key}"} for key, label in offered]
        markup = {"inline_keyboard": [row]}
        await sending.with_retries(lambda: self.send(chat, pieces[-1], reply_markup=markup))

    async def finished(self, chat: str, turn: Turn) -> None:
        await self._media.send_photos(chat, turn)

    async def _poll(self, timeout_s: int) -> None:
        query = {
            "offset": self._offset,
            "limit": UPDATES_IN_A_POLL,
            "timeout": timeout_s,
            "allowed_updates": ["message", "callback_query"],
        }
        updates = await self.method("getUpdates", query)
        for update in updates:
            self._offset = update["update_id"] + 1
            if "from" in update.get("message", ()):
                self._take_message(update["update_id"], update["message"])
            elif "callback_query" in update:
                await self._take_press(update["callback_query"])
        if not updates:
            # All is confirmed. After a quiet week ids restart anywhere, perhaps below the offset.
            self._offset = 0
            await asyncio.sleep_ms(IDLE_POLL_PAUSE_MS if timeout_s else 0)

    def _take_message(self, update_id: int, message: JsonIn) -> None:
        text, fetch = message.get("text", ""), self._media.fetcher(message)
        chat, sender = str(message["chat"]["id"]), message["from"]
        name = (sender.get("first_name", "") + " " + sender.get("last_name", "")).strip()
        if text or fetch:
            self.take(update_id, chat, str(sender["id"]), name, text, fetch)

    async def _take_press(self, press: JsonIn) -> None:
        sender = str(press["from"]["id"])
        person = self.link.person(sender)
        id, _, answer = press.get("data", "").partition(":")
        if not (person and id.isdigit() and answer in _OUTCOMES):
            return
        if not person.is_owner:
            outcome = "Only the owner can answer."
        elif self._approvals.answer(int(id), answer, person.id):
            outcome = _OUTCOMES[answer]
        else:
            outcome = "That request no longer waits."
        try:
            await self.method(
                "answerCallbackQuery", {"callback_query_id": press["id"], "text": outcome}
            )
            if person.is_owner and "message" in press:
                message = press["message"]
                place = {"chat_id": message["chat"]["id"], "message_id": message["message_id"]}
                await self.method("editMessageReplyMarkup", place)
        except (ChannelError, NetError) as error:  # The answer itself has been taken.
            log.warning(f"Telegram's buttons were not cleared. {error}")
