"""Feishu's long connection and message API, after its official Python SDK."""

import json

from google.protobuf import descriptor_pb2, message_factory

from tests.channels.services.chat_server import SECRET, GatewayServer

APP_ID, SERVICE_ID = "cli_a1b2c3", 33554678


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


class Feishu(GatewayServer):
    name = "feishu"

    def __init__(self, certificate=False):
        super().__init__(certificate)
        self.values = {"app_id": APP_ID, "app_secret": SECRET, "api_url": self.origin}
        self.unacknowledged = {}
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
            "event": {"sender": sender, "message": message | changes},
        }
        self.repeat(event, parts)
        return event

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
        body = request.json
        if request.path == "/callback/ws/endpoint":
            if body != {"AppID": APP_ID, "AppSecret": SECRET}:
                return 200, {"code": 514, "msg": f"auth failed for {body['AppSecret']}"}
            url = f"{self.gateway_url}/ws/v2?device_id=1&service_id={SERVICE_ID}&ticket=t"
            config = {"PingInterval": self.ping_interval_s}
            return 200, {"code": 0, "data": {"URL": url, "ClientConfig": config}}
        if request.path == "/open-apis/auth/v3/tenant_access_token/internal":
            assert body == {"app_id": APP_ID, "app_secret": SECRET}
            return 200, {"code": 0, "tenant_access_token": self.new_token(), "expire": 7200}
        assert request.path == "/open-apis/im/v1/messages"
        assert request.query == {"receive_id_type": "chat_id"} and body["msg_type"] == "text"
        if request.headers["authorization"] != "Bearer " + self.tokens[-1]:
            return 400, {"code": 99991663, "msg": "Invalid access token for authorization"}
        if self.send_failures:
            return self.send_failures.pop(0)
        assert len(request.body) <= 150_000 and body["receive_id"].startswith("oc_")
        self.sent[body["receive_id"][3:]].append(json.loads(body["content"])["text"])
        return 200, {"code": 0, "msg": "success", "data": {}}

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
