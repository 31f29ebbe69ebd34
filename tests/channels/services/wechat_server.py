"""WeChat's iLink bot API, after Tencent's plug-in openclaw-weixin 2.4.9."""

import base64
import hashlib
import os

from cryptography.hazmat.primitives import padding
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from tests.channels.services.chat_server import SECRET, ChatServer
from tests.channels.services.markup import from_markdown

RATION = 10


def _encrypted(data, key):
    padder, cipher = padding.PKCS7(128).padder(), Cipher(algorithms.AES(key), modes.ECB())
    return cipher.encryptor().update(padder.update(data) + padder.finalize())


def _decrypted(data, key):
    unpadder, cipher = padding.PKCS7(128).unpadder(), Cipher(algorithms.AES(key), modes.ECB())
    return unpadder.update(cipher.decryptor().update(data)) + unpadder.finalize()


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
        self.number = None  # If set, the login asks for it.
        self.wrong_numbers = 0
        self.left = {}  # How many more messages each user may be sent.
        self.refused = 0
        self.last_id = 0  # Of the bot's messages.
        self._cdn = {}
        self._uploads = {}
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
        self.left[message["from_user_id"]] = RATION
        self.repeat(message)
        return message

    def attach(self, user, name, data):
        key, ticket = os.urandom(16), str(next(self.ids))
        self._cdn[ticket] = _encrypted(data, key)
        media = {"full_url": f"{self.origin}/c2c/download?encrypted_query_param={ticket}"}
        if name.endswith(".png"):
            return self.write(
                user, item={"type": 2, "image_item": {"media": media, "aeskey": key.hex()}}
            )
        media["aes_key"] = base64.b64encode(key.hex().encode()).decode()
        file = {"media": media, "file_name": name, "len": str(len(data))}
        return self.write(user, item={"type": 4, "file_item": file})

    def repeat(self, message):
        with self.changing():
            self._messages.append(message)

    def answer(self, request):
        headers, method = request.headers, request.path.removeprefix("/ilink/bot/")
        if request.path.startswith("/c2c/"):
            return self._at_cdn(request)
        assert headers["ilink-app-id"] == "bot" and headers["ilink-app-clientversion"].isdigit()
        assert int(base64.b64decode(headers["x-wechat-uin"], validate=True)) < 2**32
        if method in ("get_bot_qrcode", "get_qrcode_status"):
            assert "authorization" not in headers
            assert request.json == {"local_token_list": []} if "bot" in method else not request.body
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

    def get_qrcode_status(self, qrcode, verify_code=None):
        assert qrcode == f"code&{self.codes}"
        if self.number and verify_code != self.number:
            self.wrong_numbers += verify_code is not None
            return {
                "status": "verify_code_blocked" if self.wrong_numbers > 2 else "need_verifycode"
            }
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
        user = msg["to_user_id"]
        if not self.left[user]:
            self.refused += 1
            return {"ret": -2, "errmsg": "prepare failed"}
        self.left[user] -= 1
        self._show(user.partition("@")[0], *msg["item_list"])
        self.last_id = next(self.ids) * 10**9
        return {"message_id": self.last_id}

    def getconfig(self, ilink_user_id, context_token):
        assert self._contexts[context_token] == ilink_user_id
        return {"ret": 0, "typing_ticket": "ticket of " + ilink_user_id}

    def sendtyping(self, ilink_user_id, typing_ticket, status):
        assert typing_ticket == "ticket of " + ilink_user_id
        self.working[ilink_user_id.partition("@")[0]].append({1: True, 2: False}[status])
        return {"ret": 0}

    def getuploadurl(self, filekey, no_need_thumb, to_user_id, **facts):
        assert no_need_thumb is True and to_user_id in self.left
        self._uploads[filekey] = facts
        return {"upload_full_url": f"{self.origin}/c2c/upload?filekey={filekey}"}

    def _at_cdn(self, request):
        assert "authorization" not in request.headers
        if request.method == "GET":
            return 200, self._cdn[request.query["encrypted_query_param"]]
        assert request.headers["content-type"] == "application/octet-stream"
        self._cdn[request.query["filekey"]] = request.body
        return 200, b"", {"x-encrypted-param": request.query["filekey"]}

    def _show(self, user, item):
        if item["type"] == 1:
            assert len(item["text_item"]["text"]) <= 4000
            self.show(user, *from_markdown(item["text_item"]["text"]))
            return
        file = item[{2: "image_item", 4: "file_item"}[item["type"]]]
        ticket, key = (
            file["media"]["encrypt_query_param"],
            base64.b64decode(file["media"]["aes_key"]),
        )
        data = _decrypted(self._cdn[ticket], bytes.fromhex(key.decode()))
        assert self._uploads[ticket] == {
            "media_type": item["type"] - 1,
            "aeskey": key.decode(),
            "rawsize": len(data),
            "rawfilemd5": hashlib.md5(data).hexdigest(),
            "filesize": len(self._cdn[ticket]),
        }
        assert file.get("len") == str(len(data)) or file["mid_size"] == len(self._cdn[ticket])
        self.files[user].append((file.get("file_name", ""), data))
