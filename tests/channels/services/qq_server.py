"""QQ's bot API, version 2, after Tencent's bot-docs."""

import json
import re

from tests.channels.services.chat_server import SECRET, GatewayServer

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
        self._events = []

    def write(self, user, text, group=None):
        message = {"id": f"ROBOT1.0_{next(self.ids)}", "content": text}
        self.replies[message["id"]] = []
        if group:
            message |= {"group_openid": group, "author": {"member_openid": user}}
        else:
            message |= {"author": {"user_openid": user}}
        self.repeat(message)
        return message

    def repeat(self, message):
        is_in_group = "group_openid" in message
        self._dispatch("GROUP_AT_MESSAGE_CREATE" if is_in_group else "C2C_MESSAGE_CREATE", message)

    def answer(self, request):
        if request.path == "/app/getAppAccessToken":
            if request.json != {"appId": APP_ID, "clientSecret": SECRET}:
                return 200, {"code": 100016, "message": "invalid appid or secret"}
            return 200, {"access_token": self.new_token(), "expires_in": "7200"}
        if request.headers["authorization"] != "QQBot " + self.tokens[-1]:
            return 401, {"code": 11244, "message": "token not exist or expire"}
        if (request.method, request.path) == ("GET", "/gateway"):
            return 200, {"url": self.gateway_url + "/websocket"}
        kind, openid = re.fullmatch(r"/v2/(users|groups)/(\w+)/messages", request.path).groups()
        if self.send_failures:
            return self.send_failures.pop(0)
        body = request.json
        assert body["msg_type"] == 0 and body["content"].strip()
        if "msg_id" in body:
            used = self.replies[body["msg_id"]]
            assert body["msg_seq"] not in used and len(used) < (4 if kind == "users" else 5)
            used.append(body["msg_seq"])
        self.sent[openid].append(body["content"])
        return 200, {"id": str(next(self.ids)), "timestamp": 1}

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
