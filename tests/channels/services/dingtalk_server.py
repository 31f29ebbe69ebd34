"""DingTalk's stream mode and robot API, after its SDKs and its connector for OpenClaw."""

import json
from urllib.parse import quote_plus

from tests.channels.services.chat_server import SECRET, GatewayServer
from tests.channels.services.markup import from_markdown

APP_ID, TOPIC = "dingabc123", "/v1.0/im/bot/messages/get"


class DingTalk(GatewayServer):
    name = "dingtalk"
    refusal = 400, {"code": "robot.denied", "message": f"Bot {SECRET} was blocked"}
    too_fast = 403, {"code": "Forbidden.AccessDenied.QpsLimitForApi", "message": "Slow down"}

    def __init__(self, certificate=False):
        super().__init__(certificate)
        urls = {"api_url": self.origin, "media_url": self.origin}
        self.values = {"app_id": APP_ID, "app_secret": SECRET} | urls
        self.unacknowledged = {}
        self.answers = {}  # The data of each acknowledgement, by topic.
        self._tickets, self._stored, self._media, self._readers = [], {}, {}, {}

    def write(self, user, text="", /, group=None, mentions_bot=True, **more):
        conversation = f"cid{group or user}/+=="
        self._readers[conversation] = group or user
        message = {"msgId": f"msg{next(self.ids)}==", "conversationId": conversation}
        message |= {"conversationType": "2" if group else "1", "robotCode": APP_ID}
        message |= {"senderId": "$:LWCP_v1:$" + user, "senderStaffId": user, "senderNick": user}
        message |= more or {"msgtype": "text", "text": {"content": " " + text}}
        if mentions_bot or not group:
            self.repeat(message)
        return message

    def repeat(self, message):
        self.deliver("CALLBACK", TOPIC, message)

    def attach(self, user, name, data):
        self.write(
            user, msgtype="file", content={"downloadCode": self.file(data), "fileName": name}
        )

    def file(self, data):
        code = f"code{next(self.ids)}"
        self._stored["/store/" + code] = data
        return code

    def deliver(self, kind, topic, data):
        headers = {"messageId": str(next(self.ids)), "topic": topic, "time": "1"}
        frame = {"specVersion": "1.0", "type": kind, "headers": headers, "data": json.dumps(data)}
        with self.changing():
            self.unacknowledged[headers["messageId"]] = frame
            self.push(json.dumps(frame))

    def answer(self, request):
        if request.path in self._stored:
            return 200, self._stored[request.path]
        if request.path == "/media/upload":
            assert request.query["access_token"] == self.tokens[-1]
            assert request.query["type"] in ("image", "file")
            self._media[id := f"@media{next(self.ids)}"] = request.form["media"]
            return 200, {"errcode": 0, "errmsg": "ok", "media_id": id}
        body = request.json
        if request.path == "/v1.0/gateway/connections/open":
            return self._admit(body)
        if request.path == "/v1.0/oauth2/accessToken":
            assert body == {"appKey": APP_ID, "appSecret": SECRET}
            return 200, {"accessToken": (self.tokens or [self.new_token()])[-1], "expireIn": 7200}
        if request.headers["x-acs-dingtalk-access-token"] != self.tokens[-1]:
            return 400, {"code": "InvalidAuthentication", "message": "不合法的access_token"}
        assert body.pop("robotCode") == APP_ID
        method = request.path.removeprefix("/v1.0/robot/").replace("/", "_")
        if method.endswith("end") and self.send_failures:
            return self.send_failures.pop(0)
        return 200, getattr(self, method)(**body) or {}

    def oToMessages_batchSend(self, userIds, **message):
        self._show(*userIds, **message)
        return {"processQueryKey": "key", "invalidStaffIdList": [], "flowControlledStaffIdList": []}

    def groupMessages_send(self, openConversationId, **message):
        self._show(self._readers[openConversationId], **message)

    def messageFiles_download(self, downloadCode):
        return {"downloadUrl": f"http://127.0.0.1:{self.port}/store/{downloadCode}"}

    def emotion_reply(self, openConversationId, is_added=True, **mark):
        assert set(mark) == {"openMsgId", "emotionType", "emotionName", "textEmotion"}
        self.working[self._readers[openConversationId]].append(is_added)

    def emotion_recall(self, **mark):
        self.emotion_reply(**mark, is_added=False)

    def converse(self, socket):
        with self.changing():
            self._tickets.remove(socket.request.path)  # Each works once.
            self.socket = socket
            for frame in self.unacknowledged.values():
                self.push(json.dumps(frame))
        for data in socket:
            answer = json.loads(data)
            assert answer["code"] == 200 and answer["headers"]["contentType"] == "application/json"
            with self.changing():
                if frame := self.unacknowledged.pop(answer["headers"]["messageId"], None):
                    self.answers[frame["headers"]["topic"]] = json.loads(answer["data"])

    def _admit(self, body):
        if (body["clientId"], body["clientSecret"]) != (APP_ID, SECRET):
            return 401, {"code": "authFailed", "message": "鉴权失败"}
        assert {"type": "CALLBACK", "topic": TOPIC} in body["subscriptions"]
        ticket = f"{next(self.ids)}+/="
        self._tickets.append("/connect?ticket=" + quote_plus(ticket))
        return 200, {"endpoint": self.gateway_url + "/connect", "ticket": ticket}

    def _show(self, reader, msgKey, msgParam):
        fields = json.loads(msgParam)
        assert len(msgParam.encode()) <= 15_000
        if msgKey == "sampleText":
            self.show(reader, fields["content"])
        elif msgKey == "sampleMarkdown":
            assert fields["title"]
            shown, spans = from_markdown(fields["text"])
            self.show(reader, shown.replace("\n\n", "\n"), spans)
        elif msgKey == "sampleFile":
            assert fields["fileName"].endswith(fields["fileType"])
            self.files[reader].append((fields["fileName"], self._media[fields["mediaId"]][1]))
        else:
            assert msgKey == "sampleImageMsg"
            self.files[reader].append(self._media[fields["photoURL"]])
