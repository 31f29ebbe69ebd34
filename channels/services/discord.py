"""A Discord bot: events come over the gateway, and replies go over HTTPS."""

from typing import TYPE_CHECKING

from channels.channel import ChannelError
from channels.services.dialect import Markdown
from channels.services.gateway import Gateway
from channels.services.incoming import FILE, VOICE, Attachment, Download, Incoming
from channels.services.service import ChatService
from system import jsontext
from system.net import websocket
from system.version import VERSION

if TYPE_CHECKING:
    from channels.file import File
    from channels.link import Link
    from channels.services.formatting import Text
    from system.net.request import Pieces
    from system.shapes import JsonIn

_BAD_TOKEN = "Discord does not know that bot token. Reset it in the Developer Portal."
_NO_CONTENT = " In a server it reads only mentions, as its Message Content Intent is off."
# Without the intent for guilds, each of which would arrive whole, in hundreds of KB.
_GUILD_AND_DIRECT_MESSAGES, _MESSAGE_CONTENT = 1 << 9 | 1 << 12, 1 << 15
_RESUMABLE, _INTENT_REFUSED = (4000, 4001, 4002, 4005, 4008), 4014
_SPARE_SESSIONS = 10  # Of a day's 1,000. Past them all, Discord resets the token.
_WRITTEN = (0, 19)  # Messages and replies. The other types tell of pins, calls and the like.
_NO_EMBEDS, _ONLY_FOR_THEM, _IS_VOICE = 1 << 2, 1 << 6, 1 << 13
_ROW, _BUTTON, _PRIMARY, _SECONDARY = 1, 2, 1, 2
_PRESS, _ANSWER, _UPDATE = 3, 4, 7


class _Dialect(Markdown):
    heading_mark, rule = "", "――――――"  # It has three levels, and no rule.
    escapes = tuple((mark, "\\" + mark) for mark in "\\`*_~[]<>|")  # It reads no entities.


class Discord(ChatService):
    """The channel to Discord. A thread is a channel of its own there."""

    dialect = _Dialect()
    max_text_bytes = 2000
    max_file_bytes = 10 * 1024 * 1024
    has_buttons = True
    working_every_s = 8  # It shows for ten.
    edit_every_ms = 1200
    burst, gap_ms = 5, 1000

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._gateway = Gateway(self, self._take_event, _RESUMABLE, {4004: _BAD_TOKEN})
        self._may_resume_there = True
        self._content_intent = _MESSAGE_CONTENT  # Until it is refused.

    async def run(self) -> None:
        state, found = self.link.state, await self._api("/gateway/bot")
        if not self._gateway.session:
            if found["session_start_limit"]["remaining"] < _SPARE_SESSIONS:
                raise ChannelError("The bot has used up today's connections to Discord.", 3600)
        elif self._may_resume_there:  # Not twice running, as that server may be gone.
            found["url"] = state.get("resume_url", found["url"])
        self._may_resume_there = False
        intents = _GUILD_AND_DIRECT_MESSAGES | self._content_intent
        properties = {"os": "micropython", "browser": "tabclaw", "device": "tabclaw"}
        try:
            await self._gateway.run(
                found["url"].rstrip("/") + "/?v=10&encoding=json",
                self.link.values["token"],
                {"intents": intents, "properties": properties},
            )
        except websocket.Closed as closed:
            if closed.close_code != _INTENT_REFUSED:
                raise
            self._content_intent = 0

    async def post(self, chat: str, text: Text) -> str:
        return str((await self._api(f"/channels/{chat}/messages", _content(text)))["id"])

    async def edit(self, chat: str, id: str, text: Text) -> None:
        await self._api(f"/channels/{chat}/messages/{id}", _content(text), method="PATCH")

    async def set_working(self, chat: str, is_working: bool) -> None:
        if is_working:  # The reply ends it.
            await self._api(f"/channels/{chat}/typing", method="POST")

    async def upload(self, chat: str, file: File) -> None:
        described = jsontext.dumps({"attachments": [{"id": 0, "filename": file.name}]})
        body, headers = file.in_form("files[0]", {"payload_json": described})
        await self._api(f"/channels/{chat}/messages", body, headers)

    async def _take_event(self, kind: str, data: JsonIn) -> None:
        link = self.link
        if kind == "READY":
            bot = data["user"]
            link.remember(id=bot["id"], name=bot["username"], resume_url=data["resume_gateway_url"])
        if kind in ("READY", "RESUMED"):
            self._may_resume_there = True
            advice = "" if self._content_intent else _NO_CONTENT
            link.online(f"Write to {link.state['name']} in Discord.{advice}")
        elif kind == "MESSAGE_CREATE":
            if (message := _read(data, link.state["id"])) and self.take(message):
                self._gateway.save_cursor()
        elif kind == "INTERACTION_CREATE" and data["type"] == _PRESS:
            await self._take_press(data)

    async def _take_press(self, press: JsonIn) -> None:
        user = press.get("member", press)["user"]
        outcome, is_over = self.press(user["id"], press["data"]["custom_id"])
        answer = {"type": _ANSWER, "data": {"content": outcome, "flags": _ONLY_FOR_THEM}}
        if is_over:
            row = _row([(outcome, "over")], disabled=True)
            answer = {"type": _UPDATE, "data": {"components": row}}
        if outcome:
            path = f"/interactions/{press['id']}/{press['token']}/callback"
            await self.unless_refused(self._api(path, answer))

    async def _api(
        self,
        path: str,
        body: JsonIn | Pieces | None = None,
        headers: dict[str, str] | None = None,
        method: str = "",
    ) -> JsonIn:
        values = self.link.values
        sent = {
            "Authorization": "Bot " + values["token"],
            "User-Agent": f"DiscordBot (tabclaw, {VERSION})",  # Any other form is blocked.
        } | (headers or {})
        status, answer = await self.call(values["api_url"] + path, body, sent, method=method)
        if status == 401:
            raise ChannelError(_BAD_TOKEN, is_final=True)
        if status >= 300:
            raise self.refusal(f"{answer.get('message')} ({answer.get('code')})", status)
        return answer


def _read(data: JsonIn, bot: str) -> Incoming | None:
    author = data["author"]
    if author.get("bot") or data["type"] not in _WRITTEN:
        return None
    name = author.get("global_name") or author["username"]
    message = Incoming(data["id"], data["channel_id"], author["id"], name, _text_of(data, bot))
    message.attachments = _attachments(data)
    message.is_direct = "guild_id" not in data
    called = [each["id"] for each in data["mentions"]]
    if replied := data.get("referenced_message"):
        called.append(replied["author"]["id"])
        message.quote(_text_of(replied, bot), _attachments(replied))
    for snapshot in data.get("message_snapshots", ()):
        message.quote(_text_of(snapshot["message"], bot), _attachments(snapshot["message"]))
    message.is_addressed = bot in called
    # Without the intent, what others say to each other arrives blank.
    return message if message.is_direct or message.is_addressed or data["content"] else None


def _text_of(data: JsonIn, bot: str) -> str:
    text: str = data["content"].replace("<@!", "<@").replace(f"<@{bot}>", "")
    for user in data.get("mentions", ()):
        text = text.replace(f"<@{user['id']}>", "@" + user["username"])
    return text.strip()


def _attachments(data: JsonIn) -> list[Attachment]:
    kind = VOICE if data.get("flags", 0) & _IS_VOICE else FILE
    files = data.get("attachments", ())
    return [Attachment(kind, Download(f["url"]), f["filename"], f["size"]) for f in files]


def _content(text: Text) -> JsonIn:
    # Nobody is called, and no link is fetched unasked.
    content = {"content": text.marked, "allowed_mentions": {"parse": []}, "flags": _NO_EMBEDS}
    return content | ({"components": _row(text.buttons)} if text.buttons else {})


def _row(buttons: list[tuple[str, str]], disabled: bool = False) -> list[JsonIn]:
    row: list[JsonIn] = []
    for label, data in buttons:
        look = {"style": _SECONDARY if row or disabled else _PRIMARY, "disabled": disabled}
        row.append(dict(look, type=_BUTTON, label=label, custom_id=data))
    return [{"type": _ROW, "components": row}]


def create(link: Link) -> Discord:
    return Discord(link)
