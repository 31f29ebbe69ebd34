"""A QQ bot: events come over the gateway's WebSocket, and replies go over HTTPS."""

from typing import TYPE_CHECKING

from channels.channel import ChannelError
from channels.services import qq_messages
from channels.services.dialect import Markdown
from channels.services.gateway import Gateway
from channels.services.service import BadFormatting
from channels.services.tokens import TokenService
from system import jsontext
from system.net.url import escaped

if TYPE_CHECKING:
    from channels.file import File
    from channels.link import Link
    from channels.services.formatting import Text
    from system.net.request import Pieces
    from system.shapes import JsonIn

# How many replies a message takes, and for how long. Any more go as the bot's own.
_REPLIES = {"users": (4, 59 * 60), "groups": (5, 4 * 60 + 30)}
_TEXT, _MARKDOWN, _TYPING, _MEDIA = 0, 2, 6, 7
_PICTURE, _FILE = 1, 4
_GROUP_AND_DIRECT_MESSAGES = 1 << 25
_RESUMABLE = (4008, 4009)
_FINAL = {
    4014: "The bot may not receive direct and group messages. Allow that at q.qq.com.",
    4914: "QQ has taken the bot offline. See its state at q.qq.com.",
    4915: "QQ has banned the bot.",
}
_STALE_TOKEN = (11241, 11242, 11244, 40001, 304001)
_TOO_FAST, _TOO_FAST_PAUSE_S = (22009, 40034100), 30
_TOO_LATE = (304103, 40034005, 40034024, 40034128)
_BAD_MARKDOWN = (
    304036,
    50055,
    50056,
    50057,
    40034008,
    40034009,
    40034010,
    40034011,
    40034124,
    40034127,
)


class Qq(TokenService):
    """The channel to QQ. A chat is "users/OPENID" or "groups/OPENID"."""

    dialect = Markdown()
    max_text_bytes = 4000
    max_file_bytes = 3_500_000  # In base64, that stays under the 5 MB of one request.
    working_every_s = 55
    burst, gap_ms = 15, 3000  # A chat takes 20 a minute.

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._gateway = Gateway(self, self._take_event, _RESUMABLE, _FINAL)

    async def run(self) -> None:
        status, gateway = await self.call_with_token("/gateway")
        if "url" not in gateway:
            raise self._refused(status, gateway)
        identity = {"intents": _GROUP_AND_DIRECT_MESSAGES, "shard": [0, 1]}
        await self._gateway.run(gateway["url"], await self.authorization(), identity)

    async def post(self, chat: str, text: Text) -> str:
        if text.marked and text.is_formatted:
            markdown = {"content": _uncalling(text.marked)}
            return await self._send(chat, {"msg_type": _MARKDOWN, "markdown": markdown})
        return await self._send(chat, {"msg_type": _TEXT, "content": _uncalling(text.plain)})

    async def upload(self, chat: str, file: File) -> None:
        facts = {"file_type": _PICTURE if file.is_picture else _FILE, "file_name": file.name}
        head = jsontext.dumps(facts | {"srv_send_msg": False})[:-1] + ',"file_data":"'
        stored = await self._api(chat, "files", file.in_base64().between(head.encode(), b'"}'))
        await self._send(chat, {"msg_type": _MEDIA, "media": {"file_info": stored["file_info"]}})

    async def set_working(self, chat: str, is_working: bool) -> None:
        """It counts as a reply, so it is shown only while most of those are left."""
        if is_working and chat.startswith("users/") and (reply := self._as_reply(chat, spared=3)):
            notice = {"input_type": 1, "input_second": 60}
            await self._api(chat, "messages", reply | {"msg_type": _TYPING, "input_notify": notice})

    async def buy_token(self) -> tuple[str, int]:
        values = self.link.values
        status, answer = await self.call(
            values["token_url"] + "/app/getAppAccessToken",
            {"appId": values["app_id"], "clientSecret": values["app_secret"]},
        )
        if "access_token" not in answer:
            raise self._refused(status, answer)
        return "QQBot " + answer["access_token"], int(answer["expires_in"])

    def is_token_refused(self, status: int, answer: JsonIn) -> bool:
        return status == 401 or _code(answer) in _STALE_TOKEN

    async def _send(self, chat: str, message: JsonIn) -> str:
        """Returns the index by which a quotation would name it."""
        try:
            sent = await self._api(chat, "messages", message | self._as_reply(chat))
        except _TooLate:
            sent = await self._api(chat, "messages", message)
        return str(sent.get("ext_info", {}).get("ref_idx", ""))

    async def _api(self, chat: str, what: str, body: JsonIn | Pieces) -> JsonIn:
        kind, _, openid = chat.partition("/")
        status, answer = await self.call_with_token(f"/v2/{kind}/{escaped(openid)}/{what}", body)
        if status >= 300 or _code(answer):
            raise self._refused(status, answer)
        return answer

    async def _take_event(self, kind: str, data: JsonIn) -> None:
        if kind in ("READY", "RESUMED"):
            self.link.online()
        elif kind in qq_messages.EVENTS and not data["author"].get("bot"):
            message, quoted = qq_messages.read(kind, data)
            message.is_addressed |= self.is_own(quoted)
            message.context = [self.link.clock.uptime_s(), 0]  # When it came, and its replies.
            if self.take(message):
                self._gateway.save_cursor()

    def _as_reply(self, chat: str, spared: int = 0) -> JsonIn:
        """What makes a message a reply to the chat's latest, if that takes one more."""
        message, (most, window_s) = self.latest(chat), _REPLIES[chat.partition("/")[0]]
        if not message:
            return {}
        came_s, replies = message.context
        if replies + spared >= most or self.link.clock.uptime_s() >= came_s + window_s:
            return {}
        message.context[1] += 1
        return {"msg_id": message.id, "msg_seq": replies + 1}

    def _refused(self, status: int, answer: JsonIn) -> ChannelError:
        code = _code(answer)
        pause_s = _TOO_FAST_PAUSE_S if code in _TOO_FAST else None
        error = self.refusal(f"{answer.get('message')} ({code})", status, pause_s)
        if code in _BAD_MARKDOWN:
            return BadFormatting(error.message)
        return _TooLate(error.message) if code in _TOO_LATE else error


class _TooLate(ChannelError):
    """The message takes no more replies."""


def _code(answer: JsonIn) -> object:
    return answer.get("err_code") or answer.get("code")


def _uncalling(text: str) -> str:
    """A zero-width space keeps QQ's tags from calling people."""
    return text.replace("<qqbot-", "<\u200bqqbot-").replace("<@", "<\u200b@")


def create(link: Link) -> Qq:
    return Qq(link)
