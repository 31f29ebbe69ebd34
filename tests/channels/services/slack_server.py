"""Slack's Web API and Socket Mode, after its documents and slack_sdk."""

import html
import json
import re
from urllib.parse import parse_qsl

from tests.channels.services.chat_server import SECRET, GatewayServer

BOT, BOT_TOKEN, APP_TOKEN = "UCLAW", "xoxb-" + SECRET, "xapp-" + SECRET
ONLY_FORMS = ("files.getUploadURLExternal", "conversations.replies")  # They ignore JSON.
_STYLES = {"*": "bold", "_": "italic", "~": "struck", "`": "code", "```": "code"}
_MARKED = re.compile(r"(?<![\w\xad])(```|[*_~`])(?!\1)(.+?)\1(?!\w)|<([^<>|]+)\|([^<>]+)>", re.S)


def from_mrkdwn(marked):
    """What is shown, and its formatted parts. A mention, or a bare < or &, fails."""
    spans = []

    def shown(match):
        mark, inside, address, label = match.groups()
        spans.append(("link", address) if address else (_STYLES[mark], html.unescape(inside)))
        return label or inside

    text = _MARKED.sub(shown, marked)
    assert not re.search(r"<|&(?!lt;|gt;|amp;)", text)
    return html.unescape(text).replace("\xad", ""), spans


class Slack(GatewayServer):
    name = "slack"
    refusal = 200, {"ok": False, "error": f"{BOT_TOKEN} was blocked"}
    too_fast = 429, {"ok": False, "error": "ratelimited"}, {"Retry-After": 1}

    def __init__(self, certificate=False):
        super().__init__(certificate)
        tokens = {"bot_token": BOT_TOKEN, "app_token": APP_TOKEN}
        self.values = tokens | {"api_url": self.origin + "/api"}
        self.unacknowledged = {}
        self.messages = {}  # Everyone's, by time stamp.
        self.asides = []  # What only the one who pressed sees.
        self._tickets, self._stored, self._uploads = [], {}, {}

    def write(self, user, text="", group=None, mentions_bot=False, **more):
        """What goes to a thread is seen by "GROUP/TS"."""
        text = f"<@{BOT}> " * mentions_bot + html.escape(text, quote=False)
        event = {"type": "message", "user": "U" + user, "text": text, "ts": self._stamp()}
        event |= {"channel": "C" + group if group else "D" + user}
        event |= {"channel_type": "channel" if group else "im"} | more
        self.messages[event["ts"]] = event
        self.repeat(event)
        if mentions_bot:
            self.repeat(
                {k: v for k, v in event.items() if k != "channel_type"} | {"type": "app_mention"}
            )
        return event

    def repeat(self, event):
        self._deliver("events_api", {"type": "event_callback", "event": event})

    def attach(self, user, name, data, origin=None):
        path = f"/files-pri/{next(self.ids)}"
        self._stored[path] = data
        file = {"name": name, "size": len(data), "url_private": (origin or self.origin) + path}
        self.write(user, subtype="file_share", files=[file])

    def allow(self, user):
        self.press(user, "Allow once")

    def press(self, user, label):
        message = [each for each in self.messages.values() if each.get("blocks")][-1]
        (button,) = [b for b in message["blocks"][-1]["elements"] if b["text"]["text"] == label]
        press = {"type": "block_actions", "user": {"id": "U" + user}, "actions": [button]}
        self._deliver(
            "interactive", press | {"channel": {"id": message["channel"]}, "message": message}
        )

    def answer(self, request):
        token = request.headers.get("authorization", "").removeprefix("Bearer ")
        if request.path in self._stored:
            return 200, self._stored[request.path] if token == BOT_TOKEN else b"<html>Sign in"
        if upload := self._uploads.get(request.path.removeprefix("/upload/")):
            assert request.method == "POST" and len(request.body) == upload["length"]
            upload["data"] = request.body
            return 200, b"OK - %d" % len(request.body)
        method = request.path.removeprefix("/api/")
        if token not in (BOT_TOKEN, APP_TOKEN):
            return 200, {"ok": False, "error": "invalid_auth"}
        if (token == APP_TOKEN) != (method == "apps.connections.open"):
            return 200, {"ok": False, "error": "not_allowed_token_type"}
        if method == "chat.postMessage" and self.send_failures:
            return self.send_failures.pop(0)
        if "json" in request.headers.get("content-type", "") and request.body:
            assert method not in ONLY_FORMS and "charset=utf-8" in request.headers["content-type"]
            arguments = json.loads(request.body)
        else:
            arguments = request.query | dict(parse_qsl(request.body.decode()))
        return 200, {"ok": True} | (getattr(self, method.replace(".", "_"))(**arguments) or {})

    def auth_test(self):
        return {"user_id": BOT, "user": "claw", "team": "Home", "bot_id": "BCLAW"}

    def apps_connections_open(self):
        self._tickets.append(f"/link/?ticket={next(self.ids)}")
        return {"url": self.gateway_url + self._tickets[-1]}

    def chat_postMessage(self, channel, unfurl_links, unfurl_media, thread_ts=None, **content):
        assert unfurl_links is False and unfurl_media is False
        message = {"type": "message", "channel": channel, "user": BOT, "bot_id": "BCLAW"}
        message |= {"ts": self._stamp()} | ({"thread_ts": thread_ts} if thread_ts else {})
        self.messages[message["ts"]] = message
        self.chat_update(channel, message["ts"], **content)
        self.repeat(message)  # A bot hears itself.
        return {"ts": message["ts"], "channel": channel}

    def chat_update(self, channel, ts, text, blocks=(), parse=None):
        message = self.messages[ts]
        assert (message["channel"], message["user"]) == (channel, BOT)
        assert text.strip() and len(text.encode()) <= 4000
        for block in blocks:
            assert block["type"] in ("section", "actions", "context")
            assert block["type"] != "section" or len(block["text"]["text"]) <= 3000
        message |= {"text": text, "blocks": blocks}
        self.show(self._reader(channel, message.get("thread_ts")), *from_mrkdwn(text))

    def chat_postEphemeral(self, channel, user, text):
        self.asides.append(text)

    def reactions_add(self, channel, timestamp, name, is_added=True):
        assert self.messages[timestamp]["channel"] == channel and name == "eyes"
        self.working[channel[1:]].append(is_added)

    def reactions_remove(self, **mark):
        self.reactions_add(**mark, is_added=False)

    def conversations_replies(self, channel, ts, limit):
        return {"messages": [self.messages[ts]]}

    def files_getUploadURLExternal(self, filename, length):
        id = f"F{next(self.ids)}"
        self._uploads[id] = {"name": filename, "length": int(length)}
        return {"file_id": id, "upload_url": f"{self.origin}/upload/{id}"}

    def files_completeUploadExternal(self, files, channel_id, thread_ts=None):
        (file,) = json.loads(files) if isinstance(files, str) else files
        upload = self._uploads.pop(file["id"])
        self.files[self._reader(channel_id, thread_ts)].append((upload["name"], upload["data"]))
        return {"files": [file]}

    def converse(self, socket):
        with self.changing():
            self._tickets.remove(socket.request.path)  # Each works once.
            self.socket = socket
            for envelope in [
                {"type": "hello", "num_connections": 1},
                *self.unacknowledged.values(),
            ]:
                self.push(json.dumps(envelope))
        for data in socket:
            assert isinstance(data, str)
            with self.changing():
                self.unacknowledged.pop(json.loads(data)["envelope_id"], None)

    def _deliver(self, kind, payload):
        envelope = {"envelope_id": str(next(self.ids)), "type": kind, "payload": payload}
        with self.changing():
            self.unacknowledged[envelope["envelope_id"]] = envelope
            self.push(json.dumps(envelope))

    def _reader(self, channel, thread):
        assert not thread or self.messages[thread]["channel"] == channel
        return channel[1:] + (f"/{thread}" if thread else "")

    def _stamp(self):
        return f"{next(self.ids)}.000100"
