"""WeChat's iLink bot API, after the types in Tencent's openclaw-weixin."""

import base64

from tests.channels.services.chat_server import SECRET, ChatServer


class WeChat(ChatServer):
    name = "wechat"

    def __init__(self, certificate=False):
        super().__init__(certificate)
        self.values = {"api_url": self.origin}
        self.token = SECRET
        self.scans = []  # The next answers about the code. Without one, `login` is given.
        self.login = {"status": "confirmed"}
        self.codes = 0
        self.cursors = []
        self._messages = []
        self._contexts = {}
        self._client_ids = set()

    def write(self, user, text=None, item=None):
        id = next(self.ids)
        message = {
            "message_id": id * 10**9,
            "from_user_id": user + "@im.wechat",
            "message_type": 1,
            "context_token": f"context{id}",
            "item_list": [item or {"type": 1, "text_item": {"text": text}}],
        }
        self._contexts[message["context_token"]] = message["from_user_id"]
        self.repeat(message)
        return message

    def repeat(self, message):
        with self.changing():
            self._messages.append(message)

    def answer(self, request):
        headers, method = request.headers, request.path.removeprefix("/ilink/bot/")
        assert headers["ilink-app-id"] == "bot" and headers["ilink-app-clientversion"].isdigit()
        assert int(base64.b64decode(headers["x-wechat-uin"], validate=True)) < 2**32
        if request.method == "GET":
            assert "authorization" not in headers
            return 200, getattr(self, method)(**request.query)
        body = request.json
        assert headers["authorizationtype"] == "ilink_bot_token"
        assert body.pop("base_info")["channel_version"]
        if headers["authorization"] != "Bearer " + self.token:
            return 200, {"errcode": -14, "errmsg": "session timeout"}
        if method == "sendmessage" and self.send_failures:
            return self.send_failures.pop(0)
        return 200, {} if method == "msg/notifystart" else getattr(self, method)(**body)

    def get_bot_qrcode(self, bot_type):
        assert bot_type == "3"
        self.codes += 1
        link = f"https://weixin.test/q/7GiQu1?qrcode={self.codes}&bot_type=3"
        return {"qrcode": f"code&{self.codes}", "qrcode_img_content": link, "ret": 0}

    def get_qrcode_status(self, qrcode):
        assert qrcode == f"code&{self.codes}"
        self.hold(lambda: self.scans or self.login, 30)
        if self.scans or not self.login:
            return {"status": self.scans.pop(0) if self.scans else "wait"}
        return {"bot_token": self.token, "baseurl": self.origin} | self.login

    def getupdates(self, get_updates_buf):
        self.cursors.append(get_updates_buf)
        start = int(get_updates_buf.removeprefix("after") or 0)
        self.hold(lambda: self._messages[start:], 35)
        return {"msgs": self._messages[start:], "get_updates_buf": f"after{len(self._messages)}"}

    def sendmessage(self, msg):
        assert (msg["from_user_id"], msg["message_type"], msg["message_state"]) == ("", 2, 2)
        assert self._contexts[msg["context_token"]] == msg["to_user_id"]
        assert msg["client_id"] not in self._client_ids
        self._client_ids.add(msg["client_id"])
        (item,) = msg["item_list"]
        assert item["type"] == 1 and len(item["text_item"]["text"]) <= 4000
        self.sent[msg["to_user_id"].partition("@")[0]].append(item["text_item"]["text"])
        return {}
