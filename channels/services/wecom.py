"""A WeCom smart robot, on its long connection: one WebSocket carries everything but downloads."""

import asyncio
import binascii
from typing import TYPE_CHECKING

from channels.channel import ChannelError
from channels.services import wecom_messages
from channels.services.dialect import Markdown
from channels.services.service import ChatService, new_id
from system import waiting
from system.net import NetError, parse_url, websocket

if TYPE_CHECKING:
    from channels.file import File
    from channels.link import Link
    from channels.services.formatting import Text
    from channels.services.incoming import Incoming
    from system.shapes import JsonIn

ANSWER_TIMEOUT_MS = 20_000
CHUNK_BYTES, MAX_CHUNKS = 48 * 1024, 100
_PING_MS = 30_000
_TOO_FAST_PAUSE_S = 30
_THINKING = "<think></think>"  # The app shows it as dots that move.
_REPLACED = "Another program has connected as this robot. WeCom allows one."


class _Dialect(Markdown):
    def escape_code(self, text: str) -> str:
        """WeCom looks for its own tags in code too."""
        return super().escape_code(text).replace("<think", "<\u200bthink").replace("<@", "<\u200b@")


class WeCom(ChatService):
    """The channel to WeCom. A message that can change is a stream, in answer to a request."""

    dialect = _Dialect()
    max_text_bytes = 4000
    max_file_bytes = CHUNK_BYTES * MAX_CHUNKS
    has_buttons = True
    working_every_s = 24 * 3600  # The dots stay until their stream goes on.
    edit_every_ms = 2000
    burst, gap_ms = 10, 3000

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._socket: websocket.WebSocket | None = None
        self._awaited: dict[str, tuple[asyncio.Event, JsonIn]] = {}
        self._streaming = asyncio.Lock()  # Answers to one request share its id, so go one by one.
        self._thinking: dict[str, str] = {}  # The stream of each chat that only shows dots.

    async def run(self) -> None:
        link, values = self.link, self.link.values
        address = str(parse_url(values["api_url"])).replace("http", "ws", 1)
        with await websocket.connect(link.standing_http(), address) as socket:
            login = {"bot_id": values["bot_id"], "secret": values["secret"]}
            await socket.send_json(_frame("aibot_subscribe", login))
            self._check(self.parse(await socket.receive()))
            socket.stream.keep_alive(_PING_MS, lambda: socket.send_json(_frame("ping")))
            self._socket = socket
            link.online()
            try:
                while True:
                    await self._take_frame(socket, self.parse(await socket.receive()))
            finally:
                self._socket = None
                for has_come, _ in self._awaited.values():
                    has_come.set()

    async def post(self, chat: str, text: Text) -> str:
        stream = self._thinking.get(chat) or (self._new_stream(chat) if text.is_draft else "")
        if stream:
            try:
                await self.edit(chat, stream, text)
            except ChannelError as error:  # A stream lasts six minutes.
                if text.is_draft or error.retry_after_s is not None:
                    raise
                stream = ""
            self._thinking.pop(chat, None)
        if not stream:
            await self._send(chat, "markdown", {"content": text.marked})
        if text.buttons:  # A card holds too little text for the question.
            await self._send(chat, "template_card", _card(new_id(), text.buttons))
        return stream

    async def edit(self, chat: str, id: str, text: Text) -> None:
        await self._stream(id, text.marked, not text.is_draft)

    async def set_working(self, chat: str, is_working: bool) -> None:
        if is_working:
            stream = self._thinking[chat] = self._new_stream(chat)
            await self._stream(stream, _THINKING, False)
        elif chat in self._thinking:
            await self._stream(self._thinking.pop(chat), "…", True)

    async def upload(self, chat: str, file: File) -> None:
        kind, count = "image" if file.is_picture else "file", -(-file.size // CHUNK_BYTES)
        facts = {
            "type": kind,
            "filename": file.name,
            "total_size": file.size,
            "total_chunks": count,
        }
        upload = {"upload_id": (await self._request("aibot_upload_media_init", facts))["upload_id"]}
        for index, chunk in enumerate(file.blocks(CHUNK_BYTES)):
            if chunk:
                data = binascii.b2a_base64(chunk, newline=False).decode()
                piece = {"chunk_index": index, "base64_data": data}
                await self._request("aibot_upload_media_chunk", upload | piece)
        stored = await self._request("aibot_upload_media_finish", upload)
        await self._send(chat, kind, {"media_id": stored["media_id"]})

    async def complete(self, message: Incoming) -> None:
        await wecom_messages.name_files(self, message)

    def _new_stream(self, chat: str) -> str:
        if not (message := self.latest(chat)):
            raise ChannelError("There is no request to answer.")
        return f"{new_id()} {message.context}"

    async def _stream(self, stream: str, content: str, is_last: bool) -> None:
        id, _, request = stream.partition(" ")
        body = {"msgtype": "stream", "stream": {"id": id, "content": content, "finish": is_last}}
        async with self._streaming:
            await self._request("aibot_respond_msg", body, request)

    async def _send(self, chat: str, kind: str, content: JsonIn) -> None:
        body = {"chatid": chat.partition("/")[2], "msgtype": kind, kind: content}
        await self._request("aibot_send_msg", body)

    async def _request(self, command: str, body: JsonIn, id: str = "") -> JsonIn:
        """The body of the answer, which `run` reads."""
        if not self._socket:
            raise NetError("offline", "WeCom is not connected.")
        id = id or new_id()
        has_come, answer = self._awaited[id] = asyncio.Event(), {}
        try:
            await self._socket.send_json(_frame(command, body, id))
            await waiting.wait(has_come, ANSWER_TIMEOUT_MS)
        finally:
            del self._awaited[id]
        if not answer:
            raise NetError("timeout", "WeCom did not answer.")
        self._check(answer)
        return answer.get("body") or {}

    def _check(self, answer: JsonIn) -> None:
        if answer.get("errcode") != 0:
            reason = f"{answer.get('errmsg')} ({answer.get('errcode')})"
            raise self.refusal(reason, pause_s=_TOO_FAST_PAUSE_S if "freq" in reason else None)

    async def _take_frame(self, socket: websocket.WebSocket, frame: JsonIn) -> None:
        id, body = frame["headers"]["req_id"], frame.get("body") or {}
        event = body.get("event", {})
        if frame.get("cmd") == "aibot_msg_callback":
            self.take(wecom_messages.read(body, id))
        elif event.get("eventtype") == "disconnected_event":
            raise ChannelError(_REPLACED, is_final=True)  # Or each would go on ousting the other.
        elif event.get("eventtype") == "template_card_event":
            press = event.get("template_card_event", event)
            outcome, is_over = self.press(body["from"]["userid"], press.get("event_key", ""))
            if is_over:
                card = _card(press["task_id"], [(outcome, "over")])
                update = {"response_type": "update_template_card", "template_card": card}
                await socket.send_json(_frame("aibot_respond_update_msg", update, id))
        elif id in self._awaited and "cmd" not in frame:
            has_come, answer = self._awaited[id]
            answer.update(frame)
            has_come.set()


def _frame(command: str, body: JsonIn | None = None, id: str = "") -> JsonIn:
    frame: JsonIn = {"cmd": command, "headers": {"req_id": id or new_id()}}
    return frame | ({"body": body} if body else {})


def _card(task: str, buttons: list[tuple[str, str]]) -> JsonIn:
    return {
        "card_type": "button_interaction",
        "main_title": {"title": "Allow this?"},
        "button_list": [{"text": label, "key": data} for label, data in buttons],
        "task_id": task,
    }


def create(link: Link) -> WeCom:
    return WeCom(link)
