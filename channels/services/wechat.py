"""A WeChat bot on the iLink API: a login by QR code, then a long poll."""

import asyncio
import binascii
import os
import random
from typing import TYPE_CHECKING, Any

from channels.channel import ChannelError, step
from channels.link import Outgoing
from channels.services.dialect import Markdown
from channels.services.incoming import Incoming
from channels.services.service import ChatService, with_newest
from channels.services.wechat_ration import LAST_CALL, MAX_MESSAGES, Ration, Rationed
from channels.services.wire import IDLE_POLL_PAUSE_MS
from system.events import ERROR
from system.net import NetError
from system.text import clip
from system.version import VERSION

if TYPE_CHECKING:
    from channels.channel import Step
    from channels.file import File
    from channels.link import Link
    from channels.services.formatting import Text
    from channels.services.incoming import Attachment
    from system.shapes import JsonIn

POLL_TIMEOUT_MS = 45_000  # The server holds a poll for 35 s.
MAX_MESSAGE_BYTES = 4000
_FROM_BOT = _FINISHED = 2
_TEXT = 1
_TYPING, _NOT_TYPING = 1, 2
_SIGNED_OUT, _RATIONED = -14, -2
_CLIENT_VERSION = "132105"  # 2.4.9, that of the plug-in whose protocol this is.
_BASE_INFO = {"base_info": {"channel_version": VERSION, "bot_agent": "tabclaw/" + VERSION}}
_FORGOTTEN = "[WeChat did not pass its words on. Ask the sender to paste them.]"


class _Markdown(Markdown):
    italic = ("", "")  # WeChat shows the marks around Chinese.


class WeChat(ChatService):
    """The channel to WeChat."""

    dialect = _Markdown()
    max_text_bytes = MAX_MESSAGE_BYTES - len(LAST_CALL)
    max_file_bytes = 20_000_000
    working_every_s = 5
    burst, gap_ms = 2, 1000  # A third within a second is refused.

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._cursor: str = link.state.get("cursor", "")
        self._rations: dict[str, Ration] = {}
        self._tickets: dict[str, str] = {}  # For showing each chat that the bot types.
        self._recent: list[list[Any]] = []  # Id, words and files: a quotation may give only the id.

    async def run(self) -> None:
        link = self.link
        if not link.state.get("token"):
            await self._log_in()
        try:
            await self._post("msg/notifystart", {})  # Proves the way; a poll would take 35 s to.
        except ChannelError:
            pass  # It is a courtesy. The poll will say what matters.
        link.online()
        while link.state["token"]:
            answer = await self._post("getupdates", {"get_updates_buf": self._cursor}, True)
            self._cursor = answer.get("get_updates_buf") or self._cursor
            taken = [self._take_message(message) for message in answer.get("msgs") or ()]
            if any(taken):
                link.remember(cursor=self._cursor)
            await asyncio.sleep_ms(0 if taken else IDLE_POLL_PAUSE_MS)

    async def steps(self, chat: str, outgoing: Outgoing) -> list[Step]:
        return [step(self._release, chat)] + await super().steps(chat, outgoing)

    async def post(self, chat: str, text: Text) -> str:
        ration = self._ration(chat)
        was_holding = bool(ration.held)
        id = await ration.send_or_hold(text.marked, lambda words: self._say(chat, words))
        self._keep_held(chat)
        if ration.held and not was_holding:
            self.link.events.emit(ERROR, {"text": f"A message is waiting. {Rationed()}"})
        self._recent = with_newest(self._recent, [id, text.plain, []])
        return id

    async def upload(self, chat: str, file: File) -> None:
        from channels.services import wechat_files

        async def send() -> str:
            return await self._send(chat, await wechat_files.uploaded(self, file, chat, self._post))

        await self._ration(chat).spend(send)

    async def set_working(self, chat: str, is_working: bool) -> None:
        user = {"ilink_user_id": chat}
        if is_working and chat not in self._tickets:
            config = await self._post("getconfig", user | {"context_token": self._context(chat)})
            self._tickets[chat] = config.get("typing_ticket", "")
        if ticket := self._tickets.get(chat) if is_working else self._tickets.pop(chat, ""):
            status = _TYPING if is_working else _NOT_TYPING
            await self._post("sendtyping", dict(user, typing_ticket=ticket, status=status))

    def secrets(self) -> list[str]:
        return [self.link.state.get("token", "")]

    def _ration(self, chat: str) -> Ration:
        held = self.link.state.get("held", {}).get(chat, [])
        return self._rations.setdefault(chat, Ration(self.max_text_bytes, held))

    async def _release(self, chat: str) -> None:
        ration = self._ration(chat)
        while ration.held and ration.left and self.link.state.get("token"):
            await self.pace()
            await ration.release_one(lambda words: self._say(chat, words))
            self._keep_held(chat)

    def _keep_held(self, chat: str) -> None:
        before, held = self.link.state.get("held", {}), self._ration(chat).held
        if held != before.get(chat, []):
            self.link.remember(held=before | {chat: held})

    async def _say(self, chat: str, words: str) -> str:
        return await self._send(chat, {"type": _TEXT, "text_item": {"text": words}})

    def _context(self, chat: str) -> str:
        return str(dict(self.link.state.get("contexts", ())).get(chat, ""))

    async def _send(self, chat: str, item: JsonIn) -> str:
        message = {
            "from_user_id": "",
            "to_user_id": chat,
            "client_id": "tabclaw-" + os.urandom(8).hex(),
            "message_type": _FROM_BOT,
            "message_state": _FINISHED,
            "context_token": self._context(chat),
            "item_list": [item],
        }
        return str((await self._post("sendmessage", {"msg": message})).get("message_id", ""))

    def _take_message(self, message: JsonIn) -> bool:
        link, sender = self.link, message.get("from_user_id")
        if not sender or message.get("message_type") == _FROM_BOT:
            return False
        chat = message.get("group_id") or sender
        items = message.get("item_list") or []
        words, files = _content(items)
        id = message.get("message_id") or message.get("client_id") or random.getrandbits(30)
        taken = Incoming(id, chat, sender, _name(sender), words)
        taken.attachments, taken.is_addressed = files, True  # WeChat passes on nothing else.
        taken.is_direct = chat == sender
        for item in items:
            if quotation := item.get("ref_msg"):
                taken.quote(*self._quoted(quotation))
        if not self.take(taken):
            return False
        self._ration(chat).left = MAX_MESSAGES
        self._recent = with_newest(self._recent, [str(id), clip(words, MAX_MESSAGE_BYTES), files])
        if context := message.get("context_token"):
            link.remember(contexts=with_newest(link.state.get("contexts", []), [chat, context]))
        if self._ration(chat).held:  # Now, as it may be the approval that the next reply waits on.
            asyncio.create_task(self.unless_refused(link.send(chat, Outgoing())))
        return True

    def _quoted(self, quotation: JsonIn) -> tuple[str, list[Attachment]]:
        item = quotation.get("message_item") or {}
        words, files = _content([item])
        id = str(quotation.get("svr_id") or item.get("msg_id"))
        for known_id, known_words, known_files in () if words or files else self._recent:
            if known_id == id:
                return known_words, known_files
        return words or quotation.get("title") or ("" if files else _FORGOTTEN), files

    async def _log_in(self) -> None:
        from channels.services.wechat_login import log_in

        link = self.link
        login = await log_in(link, self._ask)
        server = self.as_secure(login.get("baseurl") or link.values["api_url"])
        self._cursor = ""
        link.remember(token=login["bot_token"], server=server.rstrip("/"), cursor="")
        # To scan it they saw the screen, which is all that a pairing code proves.
        if sender := login.get("ilink_user_id"):
            link.people.add(link.kind.name, sender, _name(sender), True)

    async def _post(self, path: str, body: JsonIn, is_poll: bool = False) -> JsonIn:
        state = self.link.state
        if not state.get("token"):
            raise ChannelError("Nobody is logged in. Scan the code in Settings.")
        return await self._ask(state["server"], path, body | _BASE_INFO, is_poll)

    async def _ask(
        self, server: str, path: str, body: JsonIn | None = None, is_poll: bool = True
    ) -> JsonIn:
        link = self.link
        headers = {
            "iLink-App-Id": "bot",
            "iLink-App-ClientVersion": _CLIENT_VERSION,
            "X-WECHAT-UIN": binascii.b2a_base64(b"%d" % random.getrandbits(30)).decode().strip(),
        }
        if body:
            headers["AuthorizationType"] = "ilink_bot_token"
        if link.state.get("token"):
            headers["Authorization"] = "Bearer " + link.state["token"]
        http = link.standing_http() if is_poll else None
        url = f"{server}/ilink/bot/{path}"
        try:
            status, answer = await self.call(url, body, headers, http, POLL_TIMEOUT_MS)
        except NetError as error:
            if error.code == "timeout" and is_poll and not path.startswith("get_bot_qrcode"):
                return {}  # The server may hold a poll until the client gives up.
            raise
        code = answer.get("errcode") or answer.get("ret")
        if code == _SIGNED_OUT:
            link.remember(token="")
            link.events.emit(ERROR, {"text": "WeChat logged out. Scan its code in Settings."})
            raise ChannelError("The login has expired.")
        if code == _RATIONED and path == "sendmessage":
            raise Rationed()
        if code or status != 200:
            raise self.refusal(f"{answer.get('errmsg')} ({code or status})", status)
        return answer


def _content(items: list[JsonIn]) -> tuple[str, list[Attachment]]:
    # WeChat transcribes a voice message itself.
    said = [item.get("text_item") or item.get("voice_item") for item in items]
    files: list[Attachment] = []
    for item, words in zip(items, said):
        if item and not words:
            from channels.services import wechat_files

            files += wechat_files.attachments(item)
    return "\n".join([each.get("text", "") for each in said if each]).strip(), files


def _name(sender: str) -> str:
    return "WeChat user " + sender.partition("@")[0][-6:]


def create(link: Link) -> WeChat:
    return WeChat(link)
