"""A Feishu (Lark) bot: events come over a WebSocket, and replies go over HTTPS."""

from typing import TYPE_CHECKING

from channels.channel import ChannelError
from channels.services import feishu_frames
from channels.services.incoming import Incoming
from channels.services.tokens import TokenService
from channels.services.wire import BUSY_PAUSE_S
from system import jsontext
from system.net import websocket

if TYPE_CHECKING:
    from channels.link import Link
    from channels.services.formatting import Text
    from system.shapes import JsonIn

_USUAL_PING_S = 120
_BUSY = (1, 1000040343, 1000040350)  # Busy, its own fault, too many connections.
_STALE_TOKEN = (99991661, 99991663)
_TOO_FAST = (99991400, 230020)


class Feishu(TokenService):
    """The channel to Feishu."""

    max_text_bytes = 16 * 1024

    async def run(self) -> None:
        endpoint = await self._endpoint()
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
        # A zero-width space keeps <at user_id="all"> from calling a whole group.
        content = jsontext.dumps({"text": text.plain.replace("<at", "<\u200bat")})
        status, answer = await self.call_with_token(
            "/open-apis/im/v1/messages?receive_id_type=chat_id",
            {"receive_id": chat, "msg_type": "text", "content": content},
        )
        if answer.get("code") != 0:
            raise self._refused(status, answer)
        return ""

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
        if sender.get("sender_type") == "user":
            text, open_id = self._text_of(message), sender["sender_id"]["open_id"]
            name = "Feishu user " + open_id[-6:]
            taken = Incoming(message["message_id"], message["chat_id"], open_id, name, text)
            taken.is_direct, taken.is_addressed = message.get("chat_type") == "p2p", True
            self.take(taken)

    def _text_of(self, message: JsonIn) -> str:
        if message["message_type"] not in ("text", "post"):
            return ""
        content = self.parse(message["content"])
        # A message with a list, a link or any styling is a post: lines of runs.
        post = content.get("content", ())
        lines = ["".join([run.get("text", "") for run in runs]) for runs in post]
        text: str = "\n".join([content.get("text") or content.get("title") or ""] + lines).strip()
        for mention in sorted(message.get("mentions") or (), key=lambda each: -len(each["key"])):
            key = mention["key"]
            text = text[len(key) :] if text.startswith(key) else text  # It calls the bot.
            text = text.replace(key, "@" + mention["name"])
        return text.strip()


def _ping_ms(config: JsonIn) -> int:
    return 1000 * max(1, min(int(config.get("PingInterval") or _USUAL_PING_S), 600))


def create(link: Link) -> Feishu:
    return Feishu(link)
