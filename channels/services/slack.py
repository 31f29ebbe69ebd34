"""A Slack app in Socket Mode: events come over a WebSocket, and replies go over HTTPS."""

from typing import TYPE_CHECKING

from channels.channel import ChannelError
from channels.services import slack_messages
from channels.services.incoming import Download, room_and_thread
from channels.services.service import ChatService
from system.net import parse_url, websocket
from system.net.url import escaped, unescaped

if TYPE_CHECKING:
    from channels.file import File
    from channels.link import Link
    from channels.services.formatting import Text
    from channels.services.incoming import Incoming
    from system.shapes import JsonIn

UPLOAD_TIMEOUT_MS = 600_000
_PING_MS = 30_000
_BAD_TOKEN = ("invalid_auth", "account_inactive", "token_revoked", "not_allowed_token_type")


class Slack(ChatService):
    """The channel to Slack. In a channel, each request begins a thread or goes on with one."""

    dialect = slack_messages.Mrkdwn()
    max_text_bytes = 3000  # As much as the block above an approval's buttons holds.
    max_file_bytes = 10 * 1024 * 1024
    command_mark = "!"
    has_buttons = True
    working_every_s = 24 * 3600  # A reaction stays.
    edit_every_ms = 1500
    burst, gap_ms = 5, 1000

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._bot = ""

    async def run(self) -> None:
        link = self.link
        bot = await self._api("auth.test", {})
        self._bot = bot["user_id"]
        address = self.as_secure((await self._api("apps.connections.open", {}, "app_token"))["url"])
        with await websocket.connect(link.standing_http(), address) as socket:
            socket.stream.keep_alive(_PING_MS, socket.ping)
            while True:
                envelope = self.parse(await socket.receive())
                if "envelope_id" in envelope:
                    await socket.send_json({"envelope_id": envelope["envelope_id"]})
                if envelope["type"] == "hello":
                    link.online(f"Write to @{bot['user']} in {bot['team']}.")
                elif envelope["type"] == "events_api":
                    self._take_event(envelope["payload"]["event"])
                elif envelope["type"] == "interactive":
                    await self._take_press(envelope["payload"])
                elif envelope.get("reason") == "link_disabled":
                    raise ChannelError("Socket Mode is off in the Slack app.", is_final=True)
                elif envelope["type"] == "disconnect":
                    return

    async def post(self, chat: str, text: Text) -> str:
        # No preview, so that no link is fetched unasked.
        message = _place(chat) | {"unfurl_links": False, "unfurl_media": False}
        return str((await self._api("chat.postMessage", message | _content(text)))["ts"])

    async def edit(self, chat: str, id: str, text: Text) -> None:
        place = {"channel": room_and_thread(chat)[0], "ts": id}
        await self._api("chat.update", place | _content(text))

    async def set_working(self, chat: str, is_working: bool) -> None:
        if message := self.to_react_to(chat, is_working):
            ts = message.context["ts"]
            mark = {"channel": room_and_thread(chat)[0], "timestamp": ts, "name": "eyes"}
            await self._api("reactions.add" if is_working else "reactions.remove", mark)

    async def upload(self, chat: str, file: File) -> None:
        query = f"?filename={escaped(file.name)}&length={file.size}"
        slot = await self._api("files.getUploadURLExternal" + query)
        address, headers = self.as_secure(slot["upload_url"]), {"Content-Type": file.media_type}
        async with self.link.http.request("POST", address, headers, file, UPLOAD_TIMEOUT_MS) as put:
            if put.status != 200:
                raise self.refusal(f"HTTP {put.status} to the file", put.status)
        shared = _place(chat, "channel_id") | {"files": [{"id": slot["file_id"]}]}
        await self._api("files.completeUploadExternal", shared)

    async def complete(self, message: Incoming) -> None:
        """A thread's first message is what "translate this" means there."""
        event = message.context
        if event.get("is_new_thread"):
            query = f"?channel={event['channel']}&ts={event['thread_ts']}&limit=1"
            if thread := await message.referred_to(self._api("conversations.replies" + query)):
                slack_messages.quote(message, thread["messages"][0], self._bot, self._download)

    def _take_event(self, event: JsonIn) -> None:
        if message := slack_messages.read(event, self._bot, self._download):
            threads = self.link.state.get("threads", [])
            is_ours = message.chat in threads or event.get("parent_user_id") == self._bot
            message.is_addressed |= is_ours and "<@" not in event["text"]
            event["is_new_thread"] = "thread_ts" in event and message.chat not in threads
            if self.take(message) and room_and_thread(message.chat)[1]:
                others = [each for each in threads if each != message.chat]
                self.link.remember(
                    threads=others[1 - slack_messages.KEPT_THREADS :] + [message.chat]
                )

    async def _take_press(self, press: JsonIn) -> None:
        if press["type"] != "block_actions":
            return
        user, channel, message = press["user"]["id"], press["channel"]["id"], press["message"]
        outcome, is_over = self.press(user, press["actions"][0]["action_id"])
        if is_over:
            blocks = message["blocks"][:1] + [{"type": "context", "elements": [_plain(outcome)]}]
            changed = {"channel": channel, "ts": message["ts"], "text": outcome, "blocks": blocks}
            await self.unless_refused(self._api("chat.update", changed))
        elif outcome:
            aside = {"channel": channel, "user": user, "text": outcome}
            await self.unless_refused(self._api("chat.postEphemeral", aside))

    def _download(self, address: str) -> Download:
        """A linked file has any address. It must draw the token neither away, nor to the API."""
        values, url = self.link.values, parse_url(address)
        is_at_home = ("." + url.host).endswith("." + parse_url(values["api_url"]).host)
        if not (is_at_home and url.path.startswith("/files-")) or "/../" in unescaped(url.path):
            raise ChannelError("That file is not kept in Slack. Upload it instead.")
        return Download(address, {"Authorization": "Bearer " + values["bot_token"]})

    async def _api(self, method: str, body: JsonIn | None = None, key: str = "bot_token") -> JsonIn:
        values = self.link.values
        headers = {"Authorization": "Bearer " + values[key]}
        if body is not None:
            headers["Content-Type"] = "application/json; charset=utf-8"
        status, answer = await self.call(f"{values['api_url']}/{method}", body, headers)
        if answer.get("ok"):
            return answer
        error = answer.get("error", f"HTTP {status}")
        if error in _BAD_TOKEN:
            which = "bot token (xoxb-)" if key == "bot_token" else "app token (xapp-)"
            raise ChannelError(f"Slack does not take that {which}. Copy it again.", is_final=True)
        raise self.refusal(f"{error} {answer.get('needed', '')}", status)


def _place(chat: str, key: str = "channel") -> JsonIn:
    room, thread = room_and_thread(chat)
    return {key: room, "thread_ts": thread} if thread else {key: room}


def _content(text: Text) -> JsonIn:
    content: JsonIn = {"text": text.marked, "parse": "none"}
    if text.buttons:
        row = [
            {"type": "button", "text": _plain(name), "action_id": id} for name, id in text.buttons
        ]
        question = {"type": "section", "text": _plain(Slack.dialect.escape_code(text.plain))}
        content["blocks"] = [question, {"type": "actions", "elements": row}]
    return content


def _plain(text: str) -> JsonIn:
    return {"type": "plain_text", "text": text, "emoji": False}


def create(link: Link) -> Slack:
    return Slack(link)
