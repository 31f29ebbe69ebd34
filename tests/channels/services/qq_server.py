"""QQ's bot API, version 2, after its documents of October 2026 and Tencent's qqbot-nodejs."""

import base64
import json
import re

from tests.channels.services.chat_server import SECRET, GatewayServer
from tests.channels.services.markup import from_markdown

APP_ID = "102030405"


class Qq(GatewayServer):
    name = "qq"

    def __init__(self, certificate=False):
        super().__init__(certificate)
        urls = {"api_url": self.origin, "token_url": self.origin}
        self.values = {"app_id": APP_ID, "app_secret": SECRET} | urls
        self.logins = []
        self.session = None
        self.heartbeats = []
        self.heartbeat_interval_ms = 45_000
        self.replies = {}  # For each message, the msg_seq of each reply to it.
        self.is_late = False  # Every message has stopped taking replies.
        self.refuses_markup = False
        self.last_index = ""
        self._stored = {}
        self._events = []

    def attach(self, user, name, data):
        self._stored[key := f"/download/{next(self.ids)}"] = data
        kind = "image/png" if name.endswith(".png") else "file"
        file = {"content_type": kind, "filename": name, "size": len(data), "url": self.origin + key}
        return self.write(user, "", attachments=[file])

    def write(self, user, text, group=None, **more):
        """With `mentions`, it comes as in a group that lets the bot hear everything."""
        message = {"id": f"ROBOT1.0_{next(self.ids)}", "content": text} | more
        self.replies[message["id"]] = []
        if group:
            message |= {"group_openid": group, "author": {"member_openid": user}}
        else:
            message |= {"author": {"user_openid": user}}
        self.repeat(message)
        return message

    def repeat(self, message):
        kind = "GROUP_MESSAGE_CREATE" if "mentions" in message else "GROUP_AT_MESSAGE_CREATE"
        self._dispatch(kind if "group_openid" in message else "C2C_MESSAGE_CREATE", message)

    def answer(self, request):
        if request.path == "/app/getAppAccessToken":
            if request.json != {"appId": APP_ID, "clientSecret": SECRET}:
                return 200, {"code": 100016, "message": "invalid appid or secret"}
            return 200, {"access_token": self.new_token(), "expires_in": "7200"}
        if request.path.startswith("/download/"):
            assert "authorization" not in request.headers
            return 200, self._stored[request.path]
        if request.headers["authorization"] != "QQBot " + self.tokens[-1]:
            return 401, {"err_code": 11244, "message": "token not exist or expire"}
        if (request.method, request.path) == ("GET", "/gateway"):
            return 200, {"url": self.gateway_url + "/websocket"}
        path = re.fullmatch(r"/v2/(users|groups)/(\w+)/(messages|files)", request.path)
        (kind, openid, what), body = path.groups(), request.json
        if what == "files":
            assert body["srv_send_msg"] is False and len(body["file_data"]) <= 5_000_000
            data = base64.b64decode(body["file_data"], validate=True)
            assert body["file_type"] == (1 if data.startswith((b"\xff\xd8", b"\x89PNG")) else 4)
            self._stored[kind, info := f"info{next(self.ids)}"] = body["file_name"], data
            return 200, {"file_uuid": "u", "file_info": info, "ttl": 600}
        if self.send_failures and body["msg_type"] != 6:
            return self.send_failures.pop(0)
        if "msg_id" in body:
            if self.is_late:
                return 400, {"err_code": 40034005, "message": "msg_id has expired"}
            used = self.replies[body["msg_id"]]
            assert body["msg_seq"] not in used and len(used) < (4 if kind == "users" else 5)
            used.append(body["msg_seq"])
        return self._take(kind, openid, body)

    def _take(self, kind, openid, body):
        content = {0: "content", 2: "markdown", 6: "input_notify", 7: "media"}[body["msg_type"]]
        assert set(body) - {"msg_id", "msg_seq"} == {"msg_type", content}
        if content == "input_notify":
            assert kind == "users" and body[content] == {"input_type": 1, "input_second": 60}
            self.working[openid].append(True)
        elif content == "media":
            self.files[openid].append(self._stored[kind, body["media"]["file_info"]])
        elif content == "content":
            assert body["content"].strip() and len(body["content"]) <= 4000
            self.show(openid, body["content"])
        elif self.refuses_markup:
            return 400, {"err_code": 40034011, "message": "invalid markdown"}
        else:
            self.show(openid, *from_markdown(body["markdown"]["content"]))
        self.last_index = f"REFIDX_{next(self.ids)}=="
        return 200, {"id": str(next(self.ids)), "ext_info": {"ref_idx": self.last_index}}

    def converse(self, socket):
        socket.send(json.dumps({"op": 10, "d": {"heartbeat_interval": self.heartbeat_interval_ms}}))
        login = json.loads(socket.recv())
        with self.changing():
            self._log_in(socket, login["op"], login["d"])
        for data in socket:
            assert isinstance(data, str) and json.loads(data)["op"] == 1
            with self.changing():
                self.heartbeats.append(json.loads(data)["d"])
            socket.send('{"op":11}')

    def _log_in(self, socket, op, data):
        assert data["token"] == "QQBot " + self.tokens[-1]
        self.logins.append({2: "identify", 6: "resume"}[op])
        if op == 2:
            assert data["intents"] == 1 << 25 and data["shard"] == [0, 1]
            self.socket, self.session, self._events = socket, f"session{next(self.ids)}", []
            self._dispatch("READY", {"version": 1, "session_id": self.session})
        elif data["session_id"] == self.session:
            self.socket = socket
            for event in self._events[data["seq"] :]:
                self.push(event)
            self._dispatch("RESUMED", "")
        else:
            socket.send('{"op":9,"d":false}')

    def _dispatch(self, kind, data):
        with self.changing():
            self._events.append(
                json.dumps({"op": 0, "s": len(self._events) + 1, "t": kind, "d": data})
            )
            self.push(self._events[-1])
