"""A DingTalk robot in stream mode: events come over a WebSocket, and replies go over HTTPS."""

from typing import TYPE_CHECKING

from channels.channel import ChannelError
from channels.services.dialect import Markdown
from channels.services.incoming import FILE, PICTURE, Attachment, Download, Incoming
from channels.services.tokens import TokenService
from channels.services.wire import BUSY_PAUSE_S
from system import jsontext
from system.card_paths import extension
from system.net import websocket
from system.net.url import escaped
from system.text import one_line

if TYPE_CHECKING:
    from channels.file import File
    from channels.link import Link
    from channels.services.formatting import Text
    from system.shapes import JsonIn

_MESSAGES = "/v1.0/im/bot/messages/get"
_PING_MS = 30_000
_MAX_TITLE_BYTES = 60  # It shows in the list of chats.
_THINKING = "🤔思考中"  # One of DingTalk's own reactions, which has this id.
_THINKING_ID = "2659900"


class _Dialect(Markdown):
    line_break = "  \n"


class DingTalk(TokenService):
    """The channel to DingTalk. A chat is "users/STAFF_ID" or "groups/CONVERSATION_ID"."""

    dialect = _Dialect()
    token_header = "x-acs-dingtalk-access-token"
    max_text_bytes = 3500
    max_file_bytes = 20 * 1024 * 1024
    working_every_s = 24 * 3600  # A reaction stays.
    burst, gap_ms = 10, 3000

    async def run(self) -> None:
        link, values = self.link, self.link.values
        wish = {"clientId": values["app_id"], "clientSecret": values["app_secret"], "ua": "tabclaw"}
        wish["subscriptions"] = [{"type": "CALLBACK", "topic": _MESSAGES}]
        status, door = await self.call(values["api_url"] + "/v1.0/gateway/connections/open", wish)
        if status == 401:
            raise ChannelError("DingTalk does not know that client ID and secret.", is_final=True)
        if status != 200:
            raise self._refused(status, door)
        address = f"{self.as_secure(door['endpoint'])}?ticket={escaped(door['ticket'])}"
        with await websocket.connect(link.standing_http(), address) as socket:
            socket.stream.keep_alive(_PING_MS, socket.ping)
            link.online()
            while True:
                frame = self.parse(await socket.receive())
                topic, id = frame["headers"].get("topic"), frame["headers"].get("messageId")
                headers = {"contentType": "application/json", "messageId": id}
                data = frame["data"] if topic == "ping" else '{"response":null}'
                await socket.send_json(
                    {"code": 200, "headers": headers, "message": "OK", "data": data}
                )
                if topic == _MESSAGES:
                    self.take(self._read_message(self.parse(frame["data"])))
                elif topic == "disconnect":
                    return

    async def post(self, chat: str, text: Text) -> str:
        if not text.is_formatted:  # Plain text shows alike in every version of the app.
            await self._send(chat, "sampleText", {"content": text.plain})
        else:
            title = one_line(text.plain, _MAX_TITLE_BYTES)
            await self._send(chat, "sampleMarkdown", {"title": title, "text": text.marked})
        return ""

    async def set_working(self, chat: str, is_working: bool) -> None:
        if message := self.to_react_to(chat, is_working):
            place = {"openMsgId": message.id, "openConversationId": message.context}
            named = {"emotionName": _THINKING}
            look = named | {"emotionId": _THINKING_ID, "text": _THINKING, "backgroundId": "im_bg_1"}
            mark = place | named | {"emotionType": 2, "textEmotion": look}
            await self._robot("emotion/reply" if is_working else "emotion/recall", mark)

    async def upload(self, chat: str, file: File) -> None:
        kind = "image" if file.is_picture else "file"
        query = f"/media/upload?access_token={escaped(await self.authorization())}&type={kind}"
        body, headers = file.in_form("media", {"type": kind})
        status, stored = await self.call(self.link.values["media_url"] + query, body, headers)
        if "media_id" not in stored:
            raise self.refusal(f"{stored.get('errmsg')} ({stored.get('errcode')})", status)
        if file.is_picture:
            await self._send(chat, "sampleImageMsg", {"photoURL": stored["media_id"]})
        else:
            named = {"fileName": file.name, "fileType": extension(file.name) or "file"}
            await self._send(chat, "sampleFile", named | {"mediaId": stored["media_id"]})

    async def buy_token(self) -> tuple[str, int]:
        values = self.link.values
        status, answer = await self.call(
            values["api_url"] + "/v1.0/oauth2/accessToken",
            {"appKey": values["app_id"], "appSecret": values["app_secret"]},
        )
        if "accessToken" not in answer:
            raise self._refused(status, answer)
        return answer["accessToken"], answer["expireIn"]

    def is_token_refused(self, status: int, answer: JsonIn) -> bool:
        return status == 401 or answer.get("code") == "InvalidAuthentication"

    async def _send(self, chat: str, template: str, fields: JsonIn) -> None:
        """Not by the message's own webhook, which expires and carries no file."""
        kind, _, id = chat.partition("/")
        message: JsonIn = {"msgKey": template, "msgParam": jsontext.dumps(fields)}
        if kind == "groups":
            await self._robot("groupMessages/send", message | {"openConversationId": id})
            return
        answer = await self._robot("oToMessages/batchSend", message | {"userIds": [id]})
        if answer.get("flowControlledStaffIdList"):
            raise self.refusal("too many messages", 429)
        if answer.get("invalidStaffIdList"):
            raise ChannelError("DingTalk does not know that person. Is the app published?")

    async def _robot(self, method: str, body: JsonIn) -> JsonIn:
        robot = {"robotCode": self.link.values["app_id"]}
        status, answer = await self.call_with_token("/v1.0/robot/" + method, body | robot)
        if status != 200:
            raise self._refused(status, answer)
        return answer

    def _refused(self, status: int, answer: JsonIn) -> ChannelError:
        code = str(answer.get("code"))
        pause_s = BUSY_PAUSE_S if "QpsLimit" in code or "too.fast" in code else None
        return self.refusal(f"{answer.get('message')} ({code})", status, pause_s)

    def _read_message(self, data: JsonIn) -> Incoming:
        sender, is_direct = (
            data.get("senderStaffId") or data["senderId"],
            data["conversationType"] == "1",
        )
        chat = "users/" + sender if is_direct else "groups/" + data["conversationId"]
        content = data.get("text") or data.get("content") or {}
        words, attachments = self._parts_of(data["msgtype"], content)
        message = Incoming(data["msgId"], chat, sender, data.get("senderNick", ""), words)
        message.attachments, message.context = attachments, data["conversationId"]
        message.is_direct, message.is_addressed = is_direct, True  # In a group, only mentions come.
        if replied := content.get("repliedMsg"):
            message.quote(*self._parts_of(replied.get("msgType"), replied.get("content") or {}))
        return message

    def _parts_of(self, kind: str, content: JsonIn | str) -> tuple[str, list[Attachment]]:
        """Of a voice message, DingTalk's own transcript is taken."""
        content = self.parse(content) if isinstance(content, str) else content
        words, files = [], []
        for part in content.get("richText") or [content]:
            words.append(part.get("content") or part.get("text") or part.get("recognition") or "")
            if "downloadCode" in part and kind != "audio":
                files.append(self._attachment(FILE if kind in ("file", "video") else PICTURE, part))
        return "".join(words).strip(), files

    def _attachment(self, kind: str, part: JsonIn) -> Attachment:
        async def where() -> Download:
            found = await self._robot(
                "messageFiles/download", {"downloadCode": part["downloadCode"]}
            )
            address: str = found["downloadUrl"]
            # It may name its store by plain HTTP, and that store takes HTTPS too.
            scheme = self.link.values["api_url"].partition("://")[0]
            return Download(scheme + "://" + address.partition("://")[2])

        return Attachment(kind, where, part.get("fileName", ""))


def create(link: Link) -> DingTalk:
    return DingTalk(link)
