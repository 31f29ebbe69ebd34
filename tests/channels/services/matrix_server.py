"""Matrix's client-server API, after its specification. synapse.py puts its people on Synapse."""

import json
from urllib.parse import unquote

from tests.channels.services.chat_server import SECRET, ChatServer
from tests.channels.services.markup import from_html

DOMAIN = "home.test"
BOT = "@claw:" + DOMAIN
TAGS = {"b", "i", "del", "a", "code", "pre", "blockquote", "br", "hr"}


class People(ChatServer):
    """Those who write to the bot. Subclasses add `create`, `add_member`, `emit` and `store`."""

    name = "matrix"

    def __init__(self, certificate=False):
        super().__init__(certificate)
        self.rooms = {}  # By who reads each.
        self.own = {}  # The reader of each of the bot's messages, by id.

    def write(self, user, text="", group=None, mentions_bot=False, thread=None, **more):
        """What goes to a thread is seen by "GROUP/ID"."""
        content = {"msgtype": "m.text", "body": "Claw: " * mentions_bot + text}
        if mentions_bot:
            pill = f'<a href="https://matrix.to/#/{BOT}">Claw</a>: {text}'
            content |= {"formatted_body": pill, "m.mentions": {"user_ids": [BOT]}}
        if thread:
            content["m.relates_to"] = {"rel_type": "m.thread", "event_id": thread}
        return self.emit(self.room(user, group), user, "m.room.message", content | more)

    def attach(self, user, name, data):
        self.write(
            user, name, msgtype="m.file", url=self.store(user, data), info={"size": len(data)}
        )

    def allow(self, user):
        self.write(user, "!allow")

    def room(self, user, group=None):
        if (group or user) not in self.rooms:
            self.create(group or user, user, ["bystander"] * bool(group))
        return self.rooms[group or user]

    def see(self, room, id, content):
        """One of the bot's messages."""
        relation = content.get("m.relates_to", {})
        reader = next(name for name, each in self.rooms.items() if each == room)
        if relation.get("rel_type") == "m.replace":
            reader, content = self.own[relation["event_id"]], content["m.new_content"]
        elif relation.get("rel_type") == "m.thread":
            reader += "/" + relation["event_id"]
        self.own[id] = reader
        if content["msgtype"] == "m.text":
            assert content["format"] == "org.matrix.custom.html" and content["m.mentions"] == {}
            assert content["body"].strip()
            self.show(reader, *from_html(content["formatted_body"], TAGS))
        else:
            assert content["msgtype"] in ("m.file", "m.image")
            self.files[reader].append((content["body"], self.stored(content["url"])))


class Matrix(People):
    refusal = 403, {"errcode": "M_FORBIDDEN", "error": f"Bot {SECRET} was blocked"}
    too_fast = 429, {"errcode": "M_LIMIT_EXCEEDED", "error": "Too many", "retry_after_ms": 500}

    def __init__(self, certificate=False):
        super().__init__(certificate)
        self.values = {"user": "claw", "password": SECRET, "api_url": self.origin}
        self.token = None
        self.logins = 0
        self._members, self._events, self._media, self._transactions = {}, [], {}, {}

    def create(self, reader, user, others):
        with self.changing():
            room = self.rooms[reader] = f"!{next(self.ids)}:{DOMAIN}"
            self._members[room] = {f"@{each}:{DOMAIN}" for each in [user, *others]}
            self.emit(room, user, "m.room.member", {"membership": "invite"}, state_key=BOT)

    def add_member(self, reader, user):
        self._members[self.rooms[reader]].add(f"@{user}:{DOMAIN}")

    def remove_member(self, reader, user):
        self._members[self.rooms[reader]].remove(f"@{user}:{DOMAIN}")

    def has_joined(self, reader):
        return BOT in self._members[self.rooms[reader]]

    def emit(self, room, user, kind, content, **more):
        event = {"event_id": f"${next(self.ids)}/+", "sender": f"@{user}:{DOMAIN}", "type": kind}
        return self.repeat(event | {"room_id": room, "content": content} | more)

    def repeat(self, event):
        with self.changing():
            self._events.append(event)
        return event

    def store(self, user, data):
        self._media[address := f"mxc://{DOMAIN}/{next(self.ids)}"] = data
        return address

    def stored(self, address):
        return self._media[address]

    def answer(self, request):
        if request.path == "/.well-known/matrix/client":
            return 200, {"m.homeserver": {"base_url": self.origin + "/delegated/"}}
        route = [
            unquote(each) for each in request.path.removeprefix("/delegated/_matrix/").split("/")
        ]
        body = json.loads(request.body) if request.body and route[0] == "client" else None
        if route == ["client", "v3", "login"]:
            return self._log_in(body)
        if request.headers["authorization"] != f"Bearer {self.token}":
            return 401, {"errcode": "M_UNKNOWN_TOKEN", "error": "Invalid access token"}
        match request.method, *route:
            case "GET", "client", "v3", "account", "whoami":
                return 200, {"user_id": BOT}
            case "GET", "client", "v3", "sync":
                return 200, self._sync(**request.query)
            case "POST", "media", "v3", "upload":
                return 200, {"content_uri": self.store("claw", request.body)}
            case "GET", "client", "v1", "media", "download", server, id:
                return 200, self._media[f"mxc://{server}/{id}"]
            case "POST", "client", "v3", "rooms", room, "join":
                self._members[room].add(BOT)
                self.emit(room, "claw", "m.room.member", {"membership": "join"}, state_key=BOT)
                return 200, {"room_id": room}
            case method, "client", "v3", "rooms", room, *rest if BOT in self._members[room]:
                return self._in_room(room, body, method, *rest)
        raise AssertionError(route)

    def _log_in(self, body):
        assert body["type"] == "m.login.password" and body["identifier"]["type"] == "m.id.user"
        self.logins += 1
        if body["identifier"]["user"] not in ("claw", BOT) or body["password"] != SECRET:
            return 403, {"errcode": "M_FORBIDDEN", "error": "Invalid username or password"}
        self.token = f"syt_{next(self.ids)}"
        return 200, {"user_id": BOT, "access_token": self.token, "device_id": body["device_id"]}

    def _in_room(self, room, body, *route):
        match route:
            case "GET", "joined_members":
                return 200, {"joined": {each: {} for each in self._members[room]}}
            case "GET", "event", id:
                found = [each for each in self._events if each["event_id"] == id]
                return (200, *found) if found else (404, {"errcode": "M_NOT_FOUND", "error": "No"})
            case "PUT", "typing", user if user == BOT:
                reader = next(name for name, each in self.rooms.items() if each == room)
                self.working[reader].append(body["typing"])
                return 200, {}
            case "PUT", "send", "m.room.message", transaction:
                if self.send_failures:
                    return self.send_failures.pop(0)
                assert len(json.dumps(body, ensure_ascii=False).encode()) < 64_000
                if transaction not in self._transactions:
                    id = self.emit(room, "claw", "m.room.message", body)["event_id"]
                    self._transactions[transaction] = id
                    self.see(room, id, body)
                return 200, {"event_id": self._transactions[transaction]}
        raise AssertionError(route)

    def _sync(self, timeout, filter, since="s0"):
        start, wanted = int(since[1:]), json.loads(filter)["room"]["timeline"]
        self.hold(lambda: self._events[start:], int(timeout) / 1000)
        rooms = {"invite": {}, "join": {}}
        for room in {each["room_id"] for each in self._events[start:]}:
            events = [each for each in self._events[start:] if each["room_id"] == room]
            changes = {each["content"].get("membership"): each for each in events}
            if "join" in changes:  # Its history comes too.
                events = [each for each in self._events if each["room_id"] == room]
            if BOT in self._members[room]:
                events = [each for each in events if each["type"] in wanted["types"]]
                rooms["join"][room] = {"timeline": {"events": events[-wanted["limit"] :]}}
            elif "invite" in changes:
                rooms["invite"][room] = {"invite_state": {"events": [changes["invite"]]}}
        return {"next_batch": f"s{len(self._events)}", "rooms": rooms}
