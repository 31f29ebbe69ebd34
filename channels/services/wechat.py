"""A WeChat bot on the iLink API: a login by QR code, then a long poll."""

import asyncio
import binascii
import os
import random
from typing import TYPE_CHECKING

from channels.channel import ChannelError
from channels.services.incoming import Incoming
from channels.services.service import ChatService, with_newest
from channels.services.wire import IDLE_POLL_PAUSE_MS
from system.events import ERROR
from system.net import NetError
from system.net.url import escaped
from system.version import VERSION

if TYPE_CHECKING:
    from channels.link import Link
    from channels.services.formatting import Text
    from system.shapes import JsonIn

POLL_TIMEOUT_MS = 45_000  # The server holds a poll for 35 s.
MAX_CODES = 3  # Shown one after another, before the device stops asking.
_SCAN_POLL_MS = 1000
_FROM_BOT = _FINISHED = 2
_TEXT = 1
_SIGNED_OUT, _TOO_FAST, _TOO_FAST_PAUSE_S = -14, -2, 5
_BASE_INFO = {"base_info": {"channel_version": VERSION}}


class WeChat(ChatService):
    """The channel to WeChat."""

    max_text_bytes = 4000

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._cursor: str = link.state.get("cursor", "")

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

    async def post(self, chat: str, text: Text) -> str:
        message = {
            "from_user_id": "",
            "to_user_id": chat,
            "client_id": "tabclaw-" + binascii.hexlify(os.urandom(8)).decode(),
            "message_type": _FROM_BOT,
            "message_state": _FINISHED,
            "context_token": dict(self.link.state.get("contexts", ())).get(chat, ""),
            "item_list": [{"type": _TEXT, "text_item": {"text": text.plain}}],
        }
        await self._post("sendmessage", {"msg": message})
        return ""

    def secrets(self) -> list[str]:
        return [self.link.state.get("token", "")]

    def _take_message(self, message: JsonIn) -> bool:
        link, sender = self.link, message.get("from_user_id")
        if not sender or message.get("message_type") == _FROM_BOT:
            return False
        chat = message.get("group_id") or sender
        # WeChat transcribes a voice message itself.
        items = [i.get("text_item") or i.get("voice_item") for i in message.get("item_list") or ()]
        text = "\n".join([item.get("text", "") for item in items if item]).strip()
        id = message.get("message_id") or message.get("client_id") or random.getrandbits(30)
        taken = Incoming(id, chat, sender, _name(sender), text)
        taken.is_addressed = True
        if not self.take(taken):
            return False
        if context := message.get("context_token"):
            link.remember(contexts=with_newest(link.state.get("contexts", []), [chat, context]))
        return True

    async def _log_in(self) -> None:
        link = self.link
        for _ in range(MAX_CODES):
            code = await self._ask(link.values["api_url"], "get_bot_qrcode?bot_type=3")
            link.show("Scan this code with WeChat.", code["qrcode_img_content"])
            if login := await self._await_scan(code["qrcode"]):
                server = self.as_secure(login.get("baseurl") or link.values["api_url"])
                self._cursor = ""
                link.remember(token=login["bot_token"], server=server.rstrip("/"), cursor="")
                # To scan it they saw the screen, which is all that a pairing code proves.
                if sender := login.get("ilink_user_id"):
                    link.people.add(link.kind.name, sender, _name(sender), True)
                return
        raise ChannelError("Nobody scanned the code. Tap Save for a new one.", is_final=True)

    async def _await_scan(self, code: str) -> JsonIn | None:
        """None if the code expired."""
        server = self.link.values["api_url"]
        while True:
            answer = await self._ask(server, "get_qrcode_status?qrcode=" + escaped(code))
            status = answer.get("status")
            if status in ("confirmed", "expired"):
                return answer if status == "confirmed" else None
            if status in ("scanned", "scaned", "scaned_but_redirect"):
                self.link.show("Confirm on your phone.")
            if answer.get("redirect_host"):
                server = server.partition("://")[0] + "://" + answer["redirect_host"]
            await asyncio.sleep_ms(_SCAN_POLL_MS)

    async def _post(self, path: str, body: JsonIn, is_poll: bool = False) -> JsonIn:
        state = self.link.state
        if not state.get("token"):
            raise ChannelError("Nobody is logged in. Scan the code in Settings.")
        return await self._ask(state["server"], path, body | _BASE_INFO, is_poll)

    async def _ask(
        self, server: str, path: str, body: JsonIn | None = None, is_poll: bool = True
    ) -> JsonIn:
        """Only the steps of the login have no body, and need no token."""
        link = self.link
        headers = {
            "iLink-App-Id": "bot",
            "iLink-App-ClientVersion": "131329",
            "X-WECHAT-UIN": binascii.b2a_base64(b"%d" % random.getrandbits(30)).decode().strip(),
        }
        if body:
            headers["AuthorizationType"] = "ilink_bot_token"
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
        if code or status != 200:
            pause_s = _TOO_FAST_PAUSE_S if code == _TOO_FAST else None
            raise self.refusal(f"{answer.get('errmsg')} ({code or status})", status, pause_s)
        return answer


def _name(sender: str) -> str:
    return "WeChat user " + sender.partition("@")[0][-6:]


def create(link: Link) -> WeChat:
    return WeChat(link)
