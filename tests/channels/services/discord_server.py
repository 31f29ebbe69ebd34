"""Discord's API and gateway, version 10, after its developer documents."""

import json
import re
import zlib
from urllib.parse import parse_qsl, urlsplit

from tests.channels.services.chat_server import SECRET, GatewayServer
from tests.channels.services.markup import from_markdown

BOT = {"id": "1100000000000000001", "username": "Claw", "bot": True}
BOT |= {"discriminator": "0", "avatar": None}
NO_CONTENT = 204, b"", {"Content-Type": "text/html"}
GUILD_MESSAGES, DIRECT_MESSAGES, MESSAGE_CONTENT = 1 << 9, 1 << 12, 1 << 15


def snowflake(name):
    return str(1_200_000_000_000_000_000 + zlib.crc32(name.encode()))


class Discord(GatewayServer):
    name = "discord"
    refusal = 403, {"message": f"Bot {SECRET} was blocked", "code": 50007}
    too_fast = 429, {"message": "Rate limited.", "retry_after": 0.5}, {"Retry-After": 1}

    def __init__(self, certificate=False):
        super().__init__(certificate)
        self.values = {"token": SECRET, "api_url": self.origin + "/api/v10"}
        self.allows_content = True
        self.sessions_left = 1000
        self.logins = []
        self.session = None
        self.heartbeats = []
        self.heartbeat_interval_ms = 41_250
        self.messages = {}  # The bot's, by id.
        self.asides = []  # What only the one who pressed sees.
        self._intents, self._events = 0, []
        self._readers, self._stored, self._presses = {}, {}, {}

    def write(self, user, text="", group=None, mentions_bot=False, **more):
        message = self.message(self._user(user), self._channel(group or user), text) | more
        if mentions_bot:
            message |= {"content": f"<@{BOT['id']}> {text}", "mentions": [BOT]}
        if group:
            message["guild_id"] = snowflake("guild")
            if not (mentions_bot or self._intents & MESSAGE_CONTENT):
                message["content"] = ""
        self.repeat(message)
        return message

    def repeat(self, message):
        self._dispatch("MESSAGE_CREATE", message)

    def attach(self, user, name, data):
        path = f"/attachments/{next(self.ids)}"
        self._stored[path] = data
        file = {"id": str(next(self.ids)), "filename": name, "size": len(data)}
        self.write(user, attachments=[file | {"url": self.origin + path, "proxy_url": ""}])

    def allow(self, user):
        self.press(user, "Allow once")

    def press(self, user, label):
        message = [each for each in self.messages.values() if each["components"]][-1]
        buttons = {b["label"]: b["custom_id"] for b in message["components"][0]["components"]}
        id, who = str(next(self.ids)), {"user": self._user(user)}
        self._presses[f"/interactions/{id}/token{id}/callback"] = message
        press = {"id": id, "token": "token" + id, "type": 3, "version": 1, "message": message}
        press |= {"application_id": BOT["id"], "attachment_size_limit": 10 << 20}
        press["data"] = {"component_type": 2, "custom_id": buttons[label]}
        press["channel"] = {"id": message["channel_id"], "type": 1}
        is_direct = message["channel_id"] == self._channel(user)
        self._dispatch("INTERACTION_CREATE", press | (who if is_direct else {"member": who}))

    def message(self, author, channel, text):
        empty = dict.fromkeys(("mentions", "mention_roles", "attachments", "embeds"), ())
        flags = dict.fromkeys(("tts", "mention_everyone", "pinned"), False)
        times = {"timestamp": "2026-01-01T00:00:00+00:00", "edited_timestamp": None}
        facts = {"id": str(next(self.ids)), "channel_id": channel, "author": author, "type": 0}
        return empty | flags | times | facts | {"content": text, "components": []}

    def answer(self, request):
        if request.path in self._stored:
            assert "authorization" not in request.headers
            return 200, self._stored[request.path]
        path = request.path.removeprefix("/api/v10")
        if path in self._presses:
            self._take_answer(self._presses.pop(path), request.json)
            told = {"interaction": {"id": path.split("/")[2], "type": 3}}
            return (200, told) if "with_response" in request.query else NO_CONTENT
        assert re.match(r"DiscordBot \(\S+,? \S+\)", request.headers["user-agent"])
        if request.headers["authorization"] != "Bot " + SECRET:
            return 401, {"message": "401: Unauthorized", "code": 0}
        if request.method == "GET":
            return 200, self._facts()[path]
        channel, what, id = re.fullmatch(r"/channels/(\d+)/(\w+)(?:/(\d+))?", path).groups()
        reader = self._readers[channel]
        assert request.method == ("PATCH" if id else "POST")
        if what == "typing":
            self.working[reader].append(True)
            return NO_CONTENT
        assert what == "messages"
        if self.send_failures:
            return self.send_failures.pop(0)
        message = self.messages[id] if id else self.message(BOT, channel, "")
        if request.headers["content-type"].startswith("multipart/"):
            form = request.form
            (described,) = json.loads(form["payload_json"])["attachments"]
            self.files[reader].append(form[f"files[{described['id']}]"])
        else:
            self._change(message, json.loads(request.body))
            self.show(reader, *from_markdown(message["content"]))
        self.messages[message["id"]] = message
        self.repeat(message)  # A bot hears itself.
        return 200, message

    def converse(self, socket):
        url = urlsplit(socket.request.path)
        assert {"v": "10", "encoding": "json"}.items() <= dict(parse_qsl(url.query)).items()
        socket.send(json.dumps({"op": 10, "d": {"heartbeat_interval": self.heartbeat_interval_ms}}))
        for data in socket:
            assert isinstance(data, str) and len(data) <= 4096
            op, body = json.loads(data)["op"], json.loads(data)["d"]
            if op == 2 and body["intents"] & MESSAGE_CONTENT and not self.allows_content:
                return socket.close(4014, "Disallowed intent(s).")
            with self.changing():
                if op == 1:
                    self.heartbeats.append(body)
                    socket.send('{"op":11}')
                else:
                    self._log_in(socket, {2: "identify", 6: "resume"}[op], body, url.path)
        return None

    def _facts(self):
        limit = {"total": 1000, "remaining": self.sessions_left, "reset_after": 1}
        application = {"id": BOT["id"], "name": "Claw", "description": "", "icon": None}
        application |= {"bot_public": False, "bot_require_code_grant": False, "verify_key": ""}
        return {
            "/gateway/bot": {"url": self.gateway_url, "shards": 1, "session_start_limit": limit},
            "/users/@me": BOT,
            "/oauth2/applications/@me": application | {"owner": self._user("ana")},
        }

    def _log_in(self, socket, how, data, path):
        assert data["token"] == SECRET and socket is not self.socket
        self.logins.append(how + path.rstrip("/"))
        if how == "identify":
            assert {"os", "browser", "device"} <= set(data["properties"])
            assert data["intents"] & GUILD_MESSAGES and data["intents"] & DIRECT_MESSAGES
            self.socket, self.session, self._events = socket, f"session{next(self.ids)}", []
            self._intents = data["intents"]
            ready = {"v": 10, "user": BOT, "guilds": [], "session_id": self.session}
            ready |= {"resume_gateway_url": self.gateway_url + "/again"}
            self._dispatch("READY", ready | {"application": {"id": BOT["id"], "flags": 0}})
        elif data["session_id"] == self.session:
            self.socket = socket
            for event in self._events[data["seq"] :]:
                self.push(event)
            self._dispatch("RESUMED", {})
        else:
            socket.send('{"op":9,"d":false}')

    def _change(self, message, body):
        if "content" in body:
            assert body["content"].strip() and len(body["content"]) <= 2000
            assert body["allowed_mentions"]["parse"] == [] and body["flags"] == 1 << 2
        for row in body.get("components", ()):
            assert row["type"] == 1 and 1 <= len(row["components"]) <= 5
            for button in row["components"]:
                assert button["type"] == 2 and 1 <= button["style"] <= 4
                assert len(button["label"]) <= 80 and 1 <= len(button["custom_id"]) <= 100
        message.update({key: body[key] for key in ("content", "components") if key in body})

    def _take_answer(self, message, body):
        if body["type"] == 7:
            self._change(message, body["data"])
        else:
            assert body["type"] == 4 and body["data"]["flags"] == 1 << 6
            self.asides.append(body["data"]["content"])

    def _user(self, name):
        return {"id": snowflake(name), "username": name, "discriminator": "0", "avatar": None}

    def _channel(self, reader):
        self._readers[snowflake("#" + reader)] = reader
        return snowflake("#" + reader)

    def _dispatch(self, kind, data):
        with self.changing():
            event = {"op": 0, "s": len(self._events) + 1, "t": kind, "d": data}
            self._events.append(json.dumps(event))
            self.push(self._events[-1])
