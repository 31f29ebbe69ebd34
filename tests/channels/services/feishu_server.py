"""Feishu's long connection and message API, after its official lark-channel-sdk 1.4.0."""

import json
import re

from google.protobuf import descriptor_pb2, message_factory

from tests.channels.services.chat_server import SECRET, GatewayServer
from tests.channels.services.markup import from_markdown

APP_ID, SERVICE_ID = "cli_a1b2c3", 33554678
AT_BOT = {"key": "@_user_1", "id": {"open_id": "ou_claw"}, "name": "Claw"}
MAX_EDITS = 20


def _frame_class():
    """Google's own protobuf code reads what the firmware writes."""
    field = descriptor_pb2.FieldDescriptorProto
    file = descriptor_pb2.FileDescriptorProto(name="frame.proto", syntax="proto2")
    messages = {
        "Header": ["key 1 STRING REQUIRED", "value 2 STRING REQUIRED"],
        "Frame": [
            *("SeqID 1 UINT64 REQUIRED", "LogID 2 UINT64 REQUIRED"),
            *("service 3 INT32 REQUIRED", "method 4 INT32 REQUIRED"),
            *("headers 5 MESSAGE REPEATED", "payload 8 BYTES OPTIONAL"),
        ],
    }
    for title, fields in messages.items():
        message = file.message_type.add(name=title)
        for name, number, kind, label in map(str.split, fields):
            message.field.add(
                name=name,
                number=int(number),
                type=getattr(field, "TYPE_" + kind),
                label=getattr(field, "LABEL_" + label),
                type_name=".Header" if kind == "MESSAGE" else None,
            )
    return message_factory.GetMessages([file])["Frame"]


Frame = _frame_class()


def frame(id, method, payload, **headers):
    pairs = [{"key": key, "value": str(value)} for key, value in headers.items()]
    return Frame(
        SeqID=id, LogID=2**64 - 1, service=SERVICE_ID, method=method, headers=pairs, payload=payload
    ).SerializeToString()


def _ok(**data):
    return 200, {"code": 0, "msg": "success", "data": data}


class Feishu(GatewayServer):
    name = "feishu"

    def __init__(self, certificate=False):
        super().__init__(certificate)
        self.values = {"app_id": APP_ID, "app_secret": SECRET, "api_url": self.origin}
        self.unacknowledged = {}
        self.messages = {}  # By id, as the API gives them out.
        self.refuses_markup = False
        self._readers = {}  # Who sees each message. For a thread, that is "CHAT/ITS FIRST MESSAGE".
        self._edits = {}
        self._stored = {}
        self._reactions = set()
        self.pings = 0
        self.ping_interval_s = 120

    def write(self, user, text=None, parts=1, **changes):
        message = {
            "message_id": f"om_{next(self.ids)}",
            "chat_id": "oc_" + user,
            "chat_type": "p2p",
            "message_type": "text",
            "content": json.dumps({"text": text}),
        }
        sender = {"sender_id": {"open_id": "ou_" + user}, "sender_type": "user"}
        event = {
            "schema": "2.0",
            "header": {"event_type": "im.message.receive_v1"},
            "event": {"sender": sender, "message": (message := message | changes)},
        }
        self.keep(message["message_id"], message["message_type"], message["content"])
        self._readers[message["message_id"]] = message["chat_id"][3:]
        self.repeat(event, parts)
        return event

    def keep(self, id, kind, content, **more):
        self.messages[id] = {
            "message_id": id,
            "msg_type": kind,
            "body": {"content": content},
        } | more

    def attach(self, user, name, data):
        key = self._store(name, data)
        if key.startswith("img"):
            return self.write(user, message_type="image", content=json.dumps({"image_key": key}))
        content = json.dumps({"file_key": key, "file_name": name})
        return self.write(user, message_type="file", content=content)

    def repeat(self, event, parts=1):
        id, data = next(self.ids), json.dumps(event, ensure_ascii=False).encode()
        size = -(-len(data) // parts)
        frames = [
            frame(id, 1, data[n * size :][:size], type="event", message_id=id, sum=parts, seq=n)
            for n in reversed(range(parts))
        ]
        with self.changing():
            self.unacknowledged[id] = frames
            for each in frames:
                self.push(each)

    def answer(self, request):
        if request.path == "/callback/ws/endpoint":
            body = request.json
            if body != {"AppID": APP_ID, "AppSecret": SECRET}:
                return 200, {"code": 514, "msg": f"auth failed for {body['AppSecret']}"}
            url = f"{self.gateway_url}/ws/v2?device_id=1&service_id={SERVICE_ID}&ticket=t"
            config = {"PingInterval": self.ping_interval_s}
            return 200, {"code": 0, "data": {"URL": url, "ClientConfig": config}}
        if request.path == "/open-apis/auth/v3/tenant_access_token/internal":
            assert request.json == {"app_id": APP_ID, "app_secret": SECRET}
            return 200, {"code": 0, "tenant_access_token": self.new_token(), "expire": 7200}
        if request.headers["authorization"] != "Bearer " + self.tokens[-1]:
            return 400, {"code": 99991663, "msg": "Invalid access token for authorization"}
        if request.path == "/open-apis/bot/v3/info":
            return 200, {"code": 0, "bot": {"open_id": AT_BOT["id"]["open_id"]}}
        match request.method, *request.path.removeprefix("/open-apis/im/v1/").split("/"):
            case "POST", "messages":
                assert request.query == {"receive_id_type": "chat_id"}
                reader = re.fullmatch(r"oc_(\w+)", request.json["receive_id"])[1]
                return self._take(f"om_{next(self.ids)}", reader, request)
            case "POST", "messages", id, "reply":
                assert request.json["reply_in_thread"] is True
                return self._take(f"om_{next(self.ids)}", f"{self._readers[id]}/{id}", request)
            case "PUT", "messages", id:
                self._edits[id] = self._edits.get(id, 0) + 1
                assert self._edits[id] <= MAX_EDITS
                assert request.json["msg_type"] == self.messages[id]["msg_type"] == "post"
                return self._take(id, self._readers[id], request)
            case "GET", "messages", id:
                if id not in self.messages:
                    return 400, {"code": 99991672, "msg": "Access denied"}
                everything = self.messages.values()
                items = [
                    m for m in everything if id in (m["message_id"], m.get("upper_message_id"))
                ]
                return _ok(items=items)
            case "GET", "messages", id, "resources", key:
                assert key in self.messages[id]["body"]["content"]
                assert request.query == {"type": "image" if key.startswith("img") else "file"}
                return 200, self._stored[key][1]
            case "POST", "messages", id, "reactions":
                assert request.json == {"reaction_type": {"emoji_type": "Typing"}}
                self._reactions.add((id, reaction := f"r{next(self.ids)}"))
                self.working[self._readers[id]].append(True)
                return _ok(reaction_id=reaction)
            case "DELETE", "messages", id, "reactions", reaction:
                self._reactions.remove((id, reaction))
                self.working[self._readers[id]].append(False)
                return _ok()
            case "POST", "images":
                assert request.form["image_type"] == "message"
                return _ok(image_key=self._store(*request.form["image"]))
            case "POST", "files":
                form = request.form
                assert form["file_type"] == "stream" and form["file"][1]
                return _ok(file_key=self._store(form["file_name"], form["file"][1]))
        raise AssertionError(request.path)

    def _store(self, name, data):
        key = ("img" if name.endswith((".jpg", ".png")) else "file") + f"_v3_{next(self.ids)}"
        self._stored[key] = name, data
        return key

    def _take(self, id, reader, request):
        if self.send_failures:
            return self.send_failures.pop(0)
        kind, content = request.json["msg_type"], json.loads(request.json["content"])
        assert len(request.body) <= 30_000
        if kind == "post":
            runs = [run for [run] in content["zh_cn"]["content"]]
            if self.refuses_markup and runs[0]["tag"] == "md":
                return 400, {"code": 230001, "msg": "invalid message content"}
            assert not any("<at" in run["text"] for run in runs)
            assert not any(re.search(r"^```\n.", r["text"], re.M) for r in runs if r["tag"] == "md")
            read = {"md": from_markdown, "text": lambda text: (text, [])}
            rows = [read[run["tag"]](run["text"]) for run in runs]
            spans = [span for _, spans in rows for span in spans]
            self.show(reader, "\n".join(text for text, _ in rows), spans)
            # It is given out again as runs of text.
            content = {"title": "", "content": [[{"tag": "text", "text": t}] for t, _ in rows]}
        else:
            self.files[reader].append(self._stored[content[kind + "_key"]])
        self.keep(id, kind, json.dumps(content))
        self._readers[id] = reader
        return _ok(message_id=id)

    def converse(self, socket):
        assert socket.request.path.endswith("&ticket=t")
        with self.changing():
            self.socket = socket
            for frames in self.unacknowledged.values():
                for each in frames:
                    self.push(each)
        for data in socket:
            received = Frame.FromString(data)
            assert received.IsInitialized() and received.service == SERVICE_ID
            kind = {header.key: header.value for header in received.headers}["type"]
            with self.changing():
                if received.method == 0:
                    assert kind == "ping"
                    self.pings += 1
                    config = json.dumps({"PingInterval": self.ping_interval_s}).encode()
                    self.push(frame(0, 0, config, type="pong"), socket)
                else:
                    assert json.loads(received.payload) == {"code": 200}
                    assert received.LogID == 2**64 - 1
                    self.unacknowledged.pop(received.SeqID, None)
