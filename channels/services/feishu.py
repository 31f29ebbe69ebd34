"""A Feishu (Lark) bot: events come over a WebSocket, and replies go over HTTPS."""

from typing import TYPE_CHECKING

from channels.channel import ChannelError
from channels.services import feishu_frames, feishu_messages
from channels.services.dialect import Markdown
from channels.services.incoming import Download, Incoming, room_and_thread
from channels.services.service import BadFormatting
from channels.services.tokens import TokenService
from channels.services.wire import BUSY_PAUSE_S
from system import jsontext
from system.net import websocket

if TYPE_CHECKING:
    from channels.file import File
    from channels.link import Link
    from channels.services.formatting import Text
    from channels.services.incoming import Attachment
    from system.net.request import Pieces
    from system.shapes import JsonIn

MAX_PICTURE_BYTES = 10_000_000  # A larger one goes as a file.
MAX_FORWARDED = 100  # Messages that are read of a forwarded chat.
_MESSAGES = "/open-apis/im/v1/messages"
_USUAL_PING_S = 120
_BUSY = (1, 1000040343, 1000040350)  # Busy, its own fault, too many connections.
_STALE_TOKEN = (99991661, 99991663)
_TOO_FAST = (99991400, 99991402, 230020)
_BAD_CONTENT = 230001


class Feishu(TokenService):
    """The channel to Feishu. A thread is known by the id of its first message."""

    dialect = Markdown()
    max_text_bytes = 7000  # A request holds 30 KB, and the text is escaped for JSON twice.
    max_file_bytes = 30_000_000
    working_every_s = 3600  # A reaction, which stays.
    edit_every_ms = 1000  # A message takes 20 edits.
    burst, gap_ms = 5, 200

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._own_id = ""
        self._reactions: dict[str, str] = {}  # For each chat, the path of the one that shows work.

    async def run(self) -> None:
        endpoint = await self._endpoint()
        self._own_id = self._own_id or (await self._api("/open-apis/bot/v3/info"))["bot"]["open_id"]
        address = self.as_secure(endpoint["URL"])
        ping = feishu_frames.ping(int(address.partition("service_id=")[2].partition("&")[0]))
        joiner = feishu_frames.Joiner()
        with await websocket.connect(self.link.standing_http(), address) as socket:
            await socket.send(websocket.BINARY, ping)
            socket.stream.keep_alive(
                _ping_ms(endpoint.get("ClientConfig") or {}),
                lambda: socket.send(websocket.BINARY, ping),
            )
            self.link.online()
            while True:
                frame = feishu_frames.FeishuFrame(await socket.receive())
                kind = frame.headers.get("type")
                if kind == "pong" and frame.payload:
                    socket.stream.heartbeat_ms = _ping_ms(self.parse(frame.payload))
                elif kind == "event" and (event := joiner.add(frame)):
                    try:
                        self._take_event(self.parse(event))
                    finally:  # One that cannot be read would only come again.
                        await socket.send(websocket.BINARY, frame.acknowledgement())

    async def post(self, chat: str, text: Text) -> str:
        return await self._send(chat, feishu_messages.post(text))

    async def edit(self, chat: str, id: str, text: Text) -> None:
        await self._api(f"{_MESSAGES}/{id}", feishu_messages.post(text), method="PUT")

    async def upload(self, chat: str, file: File) -> None:
        if file.is_picture and file.size <= MAX_PICTURE_BYTES:
            kind, fields = "image", {"image_type": "message"}
        else:
            kind, fields = "file", {"file_type": "stream", "file_name": file.name}
        stored = await self._api(f"/open-apis/im/v1/{kind}s", *file.in_form(kind, fields))
        await self._send(chat, {"msg_type": kind, "content": jsontext.dumps(stored["data"])})

    async def set_working(self, chat: str, is_working: bool) -> None:
        if path := self._reactions.pop(chat, ""):
            await self._api(path, method="DELETE")
        if is_working and (message := self.latest(chat)):
            path = f"{_MESSAGES}/{message.id}/reactions"
            added = await self._api(path, {"reaction_type": {"emoji_type": "Typing"}})
            self._reactions[chat] = path + "/" + added["data"]["reaction_id"]

    async def complete(self, message: Incoming) -> None:
        """`context` is the id of what it replies to, or its own if it forwards a chat."""
        path = f"{_MESSAGES}/{message.context}"
        found = message.context and await message.referred_to(self._api(path))
        for item in found["data"]["items"][:MAX_FORWARDED] if found else ():
            words, files = self._content(item, item["msg_type"], item["body"]["content"])
            words = feishu_messages.with_names(words, item.get("mentions") or [])
            # Feishu gives out no file of a forwarded chat.
            message.quote(words, [] if item.get("upper_message_id") else files)

    async def buy_token(self) -> tuple[str, int]:
        values = self.link.values
        status, answer = await self.call(
            values["api_url"] + "/open-apis/auth/v3/tenant_access_token/internal",
            {"app_id": values["app_id"], "app_secret": values["app_secret"]},
        )
        if answer.get("code") != 0:
            raise self._refused(status, answer)
        return "Bearer " + answer["tenant_access_token"], answer["expire"]

    def is_token_refused(self, status: int, answer: JsonIn) -> bool:
        return answer.get("code") in _STALE_TOKEN

    async def _api(
        self,
        path: str,
        body: JsonIn | Pieces | None = None,
        headers: dict[str, str] | None = None,
        method: str = "",
    ) -> JsonIn:
        status, answer = await self.call_with_token(path, body, headers, method)
        if answer.get("code") != 0:
            error = self._refused(status, answer)
            raise BadFormatting(error.message) if answer.get("code") == _BAD_CONTENT else error
        return answer

    async def _send(self, chat: str, message: JsonIn) -> str:
        room, thread = room_and_thread(chat)
        if thread:
            sent = await self._api(
                f"{_MESSAGES}/{thread}/reply", message | {"reply_in_thread": True}
            )
        else:
            sent = await self._api(
                _MESSAGES + "?receive_id_type=chat_id", message | {"receive_id": room}
            )
        return str(sent["data"]["message_id"])

    async def _locate(self, path: str) -> Download:
        url = f"{self.link.values['api_url']}{_MESSAGES}/{path}"
        return Download(url, {"Authorization": await self.authorization()})

    async def _endpoint(self) -> JsonIn:
        values = self.link.values
        status, answer = await self.call(
            values["api_url"] + "/callback/ws/endpoint",
            {"AppID": values["app_id"], "AppSecret": values["app_secret"]},
        )
        if answer.get("code") == 0:
            return dict(answer["data"])
        error = self._refused(status, answer)
        if status == 200 and answer.get("code") not in _BUSY:
            raise ChannelError(f"{error} Check the app's ID and secret.", is_final=True)
        raise error

    def _refused(self, status: int, answer: JsonIn) -> ChannelError:
        code = answer.get("code")
        pause_s = BUSY_PAUSE_S if code in _TOO_FAST else None
        return self.refusal(f"{answer.get('msg')} ({code})", status, pause_s)

    def _take_event(self, event: JsonIn) -> None:
        if event.get("header", {}).get("event_type") != "im.message.receive_v1":
            return
        message, sender = event["event"]["message"], event["event"]["sender"]
        if sender.get("sender_type") != "user":
            return
        id, kind, open_id = (
            message["message_id"],
            message["message_type"],
            sender["sender_id"]["open_id"],
        )
        mentions, parent = message.get("mentions") or [], message.get("parent_id", "")
        own_key = "".join([m["key"] for m in mentions if m["id"]["open_id"] == self._own_id][:1])
        words, files = self._content(message, kind, message["content"])
        words = feishu_messages.with_names(words, mentions, own_key)
        thread = (message.get("root_id") or id) if message.get("thread_id") else ""
        taken = Incoming(
            id, message["chat_id"], open_id, "Feishu user " + open_id[-6:], words, thread
        )
        taken.attachments = files
        taken.is_direct = message.get("chat_type") == "p2p"
        taken.is_addressed = bool(own_key) or self.is_own(parent)
        if kind == "merge_forward":
            taken.context = id
        elif parent != thread or not self.latest(
            taken.chat
        ):  # All of a thread replies to its start.
            taken.context = parent
        self.take(taken)

    def _content(self, message: JsonIn, kind: str, content: str) -> tuple[str, list[Attachment]]:
        if kind == "merge_forward" or message.get("deleted"):  # Their content is no JSON.
            return "", []
        return feishu_messages.read(message["message_id"], self.parse(content), kind, self._locate)


def _ping_ms(config: JsonIn) -> int:
    return 1000 * max(1, min(int(config.get("PingInterval") or _USUAL_PING_S), 600))


def create(link: Link) -> Feishu:
    return Feishu(link)
