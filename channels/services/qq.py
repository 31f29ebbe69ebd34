"""A QQ bot: events come over the gateway's WebSocket, and replies go over HTTPS."""

from typing import TYPE_CHECKING, Any

from channels.channel import ChannelError
from channels.services.incoming import Incoming
from channels.services.service import with_newest
from channels.services.tokens import TokenService
from system import jsontext
from system.net import websocket
from system.net.url import escaped

if TYPE_CHECKING:
    from channels.link import Link
    from channels.services.formatting import Text
    from system.shapes import JsonIn

MAX_REPLIES = 4  # To one message. Any more go as the bot's own, which QQ rations.
_REPLY_WINDOW_S = {"users": 59 * 60, "groups": 4 * 60 + 30}
_EVENT, _HEARTBEAT, _IDENTIFY, _RESUME, _RECONNECT, _INVALID_SESSION = 0, 1, 2, 6, 7, 9
_GROUP_AND_DIRECT_MESSAGES = 1 << 25
_RESUMABLE = (4008, 4009)
_FINAL = {
    4014: "The bot may not receive direct and group messages. Allow that at q.qq.com.",
    4914: "The bot is not released, so it can use only QQ's sandbox server.",
    4915: "QQ has banned the bot.",
}
_STALE_TOKEN = (11241, 11242, 11244, 40001, 304001)
_TOO_FAST, _TOO_FAST_PAUSE_S = 22009, 30


class Qq(TokenService):
    """The channel to QQ. A chat is "users/OPENID" or "groups/OPENID"."""

    max_text_bytes = 1500

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._session: str = link.state.get("session", "")
        self._sequence: int | None = link.state.get("sequence")
        self._answerable: list[list[Any]] = []  # Chat, its last message, until when, replies.

    async def run(self) -> None:
        status, gateway = await self.call_with_token("/gateway")
        if "url" not in gateway:
            raise self._refused(status, gateway)
        address = self.as_secure(gateway["url"])
        with await websocket.connect(self.link.standing_http(), address) as socket:
            try:
                await self._converse(socket)
            except websocket.Closed as closed:
                if closed.close_code in _FINAL:
                    raise ChannelError(_FINAL[closed.close_code], is_final=True)
                if closed.close_code >= 4000 and closed.close_code not in _RESUMABLE:
                    self._session, self._sequence = "", None
                raise

    async def post(self, chat: str, text: Text) -> str:
        # A zero-width space keeps QQ's tags from calling people.
        content = text.plain.replace("<qqbot-", "<\u200bqqbot-").replace("<@", "<\u200b@")
        kind, _, openid = chat.partition("/")
        status, answer = await self.call_with_token(
            f"/v2/{kind}/{escaped(openid)}/messages",
            {"msg_type": 0, "content": content} | self._as_reply(chat),
        )
        if status != 200 or answer.get("code"):
            raise self._refused(status, answer)
        return ""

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
        return status == 401 or answer.get("code") in _STALE_TOKEN

    async def _converse(self, socket: websocket.WebSocket) -> None:
        async def say(op: int, data: object) -> None:
            await socket.send(websocket.TEXT, jsontext.dumps({"op": op, "d": data}).encode())

        hello = self.parse(await socket.receive())
        login = {"token": await self.authorization()}
        if self._session:
            await say(_RESUME, login | {"session_id": self._session, "seq": self._sequence})
        else:
            await say(_IDENTIFY, login | {"intents": _GROUP_AND_DIRECT_MESSAGES, "shard": [0, 1]})
        interval_ms = max(1000, min(int(hello["d"]["heartbeat_interval"]), 120_000))
        socket.stream.keep_alive(interval_ms, lambda: say(_HEARTBEAT, self._sequence))
        while True:
            payload = self.parse(await socket.receive())
            op = payload.get("op")
            if op == _EVENT:
                self._sequence = payload["s"]
                self._take_event(payload["t"], payload["d"])
            elif op == _HEARTBEAT:
                await say(_HEARTBEAT, self._sequence)
            elif op == _RECONNECT:
                return
            elif op == _INVALID_SESSION:
                self._session, self._sequence = "", None
                raise ChannelError("QQ refused the session. A new one follows.")

    def _take_event(self, kind: str, data: JsonIn) -> None:
        if kind == "READY":
            self._session = data["session_id"]
            self._save_cursor()
        if kind in ("READY", "RESUMED"):
            self.link.online()
        elif kind == "C2C_MESSAGE_CREATE":
            sender = data["author"]["user_openid"]
            self._take_message("users", sender, sender, data)
        elif kind == "GROUP_AT_MESSAGE_CREATE":
            self._take_message(
                "groups", data["group_openid"], data["author"]["member_openid"], data
            )

    def _take_message(self, kind: str, openid: str, sender: str, data: JsonIn) -> None:
        chat, text = f"{kind}/{openid}", data.get("content", "").strip()
        message = Incoming(data["id"], chat, sender, "QQ user " + sender[-6:], text)
        message.is_addressed = True
        if self.take(message):
            until_s = self.link.clock.uptime_s() + _REPLY_WINDOW_S[kind]
            self._answerable = with_newest(self._answerable, [chat, data["id"], until_s, 0])
            self._save_cursor()

    def _as_reply(self, chat: str) -> JsonIn:
        for entry in self._answerable:
            where, message_id, until_s, replies = entry
            is_open = replies < MAX_REPLIES and self.link.clock.uptime_s() < until_s
            if where == chat and is_open:
                entry[-1] += 1
                return {"msg_id": message_id, "msg_seq": replies + 1}
        return {}

    def _save_cursor(self) -> None:
        self.link.remember(session=self._session, sequence=self._sequence)

    def _refused(self, status: int, answer: JsonIn) -> ChannelError:
        code = answer.get("code")
        pause_s = _TOO_FAST_PAUSE_S if code == _TOO_FAST else None
        return self.refusal(f"{answer.get('message')} ({code})", status, pause_s)


def create(link: Link) -> Qq:
    return Qq(link)
