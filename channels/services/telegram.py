"""A Telegram bot, by long poll."""

import asyncio
from typing import TYPE_CHECKING, Any

from channels.channel import ChannelError
from channels.services import telegram_messages
from channels.services.dialect import Html
from channels.services.incoming import Download, room_and_thread
from channels.services.service import BadFormatting, ChatService
from channels.services.wire import IDLE_POLL_PAUSE_MS, TIMEOUT_MS
from system import log
from system.net import NetError

if TYPE_CHECKING:
    from channels.file import File
    from channels.link import Link
    from channels.services.formatting import Text
    from channels.services.incoming import Incoming
    from system.net.request import Pieces
    from system.shapes import JsonIn

POLL_S = 25
UPDATES_IN_A_POLL = 4  # So that the longest messages still fit in one answer.
SEQUEL_WAIT_MS = 300  # Time for one more poll.
MAX_PHOTO_BYTES = 10_000_000  # A larger picture goes as a document.
_NO_MENTIONS = " To mention it in a group, first turn off its Group Privacy at @BotFather."
_BAD_TOKEN = "Telegram does not know that bot token. Copy it again from @BotFather."


class Telegram(ChatService):
    """The channel to Telegram."""

    dialect = Html()
    has_buttons = True
    working_every_s = 4  # It shows for five.
    edit_every_ms = 1000
    burst, gap_ms = 15, 1000
    max_file_bytes = 50_000_000

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._offset = 0  # It is not stored: `take` drops what comes again after a restart.

    async def run(self) -> None:
        bot = await self._method("getMe", {})
        await self._poll(bot, 0)
        advice = "" if bot.get("can_read_all_group_messages") else _NO_MENTIONS
        self.link.online(f"Write to @{bot['username']} in Telegram.{advice}")
        while True:
            await self._poll(bot, POLL_S)

    async def post(self, chat: str, text: Text) -> str:
        sent = await self._method("sendMessage", _place(chat) | _content(text))
        return str(sent["message_id"])

    async def edit(self, chat: str, id: str, text: Text) -> None:
        place = {"chat_id": _place(chat)["chat_id"], "message_id": int(id)}
        await self._method("editMessageText", place | _content(text))

    async def set_working(self, chat: str, is_working: bool) -> None:
        if is_working:  # The reply ends it.
            await self._method("sendChatAction", _place(chat) | {"action": "typing"})

    async def upload(self, chat: str, file: File) -> None:
        is_photo = file.is_picture and file.size <= MAX_PHOTO_BYTES
        fields = {name: str(value) for name, value in _place(chat).items()}
        body, headers = file.in_form("photo" if is_photo else "document", fields)
        await self._method("sendPhoto" if is_photo else "sendDocument", body, headers)

    async def complete(self, message: Incoming) -> None:
        """A comment, what it forwards, and each photo of an album all come as messages."""
        size = -1
        while size < len(message.quoted) + len(message.attachments):
            size = len(message.quoted) + len(message.attachments)
            await asyncio.sleep_ms(SEQUEL_WAIT_MS)

    async def _locate(self, file_id: str) -> Download:
        found = await self._method("getFile", {"file_id": file_id})
        return Download(self._url("file/bot", found.get("file_path", "")))

    async def _poll(self, bot: JsonIn, timeout_s: int) -> None:
        query = {
            "offset": self._offset,
            "limit": UPDATES_IN_A_POLL,
            "timeout": timeout_s,
            "allowed_updates": ["message", "callback_query"],
        }
        updates = await self._method("getUpdates", query)
        for update in updates:
            self._offset = update["update_id"] + 1
            if "callback_query" in update:
                await self._take_press(update["callback_query"])
            elif message := telegram_messages.read(update, bot, self._locate):
                self.take(message)
        if not updates:
            # All is confirmed. After a quiet week ids restart anywhere, perhaps below the offset.
            self._offset = 0
            await asyncio.sleep_ms(IDLE_POLL_PAUSE_MS if timeout_s else 0)

    async def _take_press(self, press: JsonIn) -> None:
        outcome, is_over = self.press(str(press["from"]["id"]), press.get("data", ""))
        try:
            if outcome:
                answer = {"callback_query_id": press["id"], "text": outcome}
                await self._method("answerCallbackQuery", answer)
            if is_over and (message := press.get("message")):
                place = {"chat_id": message["chat"]["id"], "message_id": message["message_id"]}
                await self._method("editMessageReplyMarkup", place)
        except (ChannelError, NetError) as error:  # The answer itself has been taken.
            log.warning(f"Telegram's buttons were not cleared. {error}")

    async def _method(
        self, name: str, body: JsonIn | Pieces, headers: dict[str, str] | None = None
    ) -> Any:
        """The result of a method of the Bot API."""
        http = self.link.standing_http() if name in ("getMe", "getUpdates") else None
        timeout_ms = TIMEOUT_MS + 1000 * POLL_S * bool(http)
        status, answer = await self.call(self._url("bot", name), body, headers, http, timeout_ms)
        reason = answer.get("description", f"HTTP {status}")
        if answer.get("ok") or "message is not modified" in reason:
            return answer.get("result")
        if status in (401, 404):
            raise ChannelError(_BAD_TOKEN, is_final=True)
        error = self.refusal(reason, status, answer.get("parameters", {}).get("retry_after"))
        raise BadFormatting(error.message) if "entit" in reason.lower() else error

    def _url(self, prefix: str, rest: str) -> str:
        values = self.link.values
        return f"{values['api_url']}/{prefix}{values['token']}/{rest}"


def _place(chat: str) -> JsonIn:
    room, topic = room_and_thread(chat)
    return {"chat_id": int(room)} | ({"message_thread_id": int(topic)} if topic else {})


def _content(text: Text) -> JsonIn:
    # No preview, so that no link is fetched unasked.
    content: JsonIn = {"text": text.plain, "link_preview_options": {"is_disabled": True}}
    if text.marked:
        content |= {"text": text.marked, "parse_mode": "HTML"}
    if text.buttons:
        row = [{"text": label, "callback_data": data} for label, data in text.buttons]
        content["reply_markup"] = {"inline_keyboard": [row]}
    return content


def create(link: Link) -> Telegram:
    return Telegram(link)
