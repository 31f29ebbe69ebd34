"""WeCom's long connection for smart robots, after its Node SDK and its plug-in for OpenClaw."""

import base64
import json
import os
import re
from urllib.parse import quote

from cryptography.hazmat.primitives import ciphers, padding

from tests.channels.services.chat_server import SECRET, GatewayServer
from tests.channels.services.markup import from_markdown

BOT_ID = "aibAbC123"


class WeCom(GatewayServer):
    name = "wecom"
    refusal = {"errcode": 93000, "errmsg": f"Bot {SECRET} was blocked"}

    def __init__(self, certificate=False):
        super().__init__(certificate)
        address = self.gateway_url.replace("ws", "http")
        self.values = {"bot_id": BOT_ID, "secret": SECRET, "api_url": address}
        self.cards = {}  # Each one's reader and itself, by its task.
        self.open_streams = set()
        self.streams_expire = False
        self._requests, self._finished = {}, set()
        self._stored, self._uploads, self._media = {}, {}, {}

    def write(self, user, text="", group=None, mentions_bot=True, **more):
        message = {"msgid": str(next(self.ids)), "aibotid": BOT_ID, "from": {"userid": user}}
        message |= {"chattype": "group", "chatid": group} if group else {"chattype": "single"}
        message |= {"msgtype": "text", "text": {"content": "@Claw " * bool(group) + text}} | more
        if mentions_bot or not group:
            self.repeat(message)
        return message

    def repeat(self, message):
        self._call_back(
            "aibot_msg_callback", message, message.get("chatid", message["from"]["userid"])
        )

    def attach(self, user, name, data):
        self.write(user, msgtype="file", file=self.file(data, name))

    def file(self, data, name):
        key, padder, path = os.urandom(32), padding.PKCS7(256).padder(), f"/{next(self.ids)}"
        cipher = ciphers.Cipher(ciphers.algorithms.AES(key), ciphers.modes.CBC(key[:16]))
        sealed = cipher.encryptor().update(padder.update(data) + padder.finalize())
        self._stored[path] = sealed, {"Content-Disposition": "attachment; filename=" + quote(name)}
        return {"url": self.origin + path, "aeskey": base64.b64encode(key).decode().rstrip("=")}

    def allow(self, user):
        self.wait_for(lambda: self.cards)
        self.press(user, "Allow once")

    def press(self, user, label):
        task, (_, card) = list(self.cards.items())[-1]
        (key,) = [button["key"] for button in card["button_list"] if button["text"] == label]
        self.tell(
            "template_card_event", user, template_card_event={"event_key": key, "task_id": task}
        )

    def tell(self, kind, user="", **more):
        body = {"msgid": str(next(self.ids)), "msgtype": "event", "from": {"userid": user}}
        self._call_back("aibot_event_callback", body | {"event": {"eventtype": kind} | more}, None)

    def answer(self, request):
        return 200, *self._stored[request.path]

    def converse(self, socket):
        for data in socket:
            frame = json.loads(data)
            command, id, body = frame["cmd"], frame["headers"]["req_id"], frame.get("body", {})
            with self.changing():
                if command == "aibot_subscribe":
                    is_known = body == {"bot_id": BOT_ID, "secret": SECRET}
                    self.socket = socket if is_known else self.socket
                    answer = {} if is_known else {"errcode": 853000, "errmsg": "invalid secret"}
                else:
                    assert socket is self.socket or not self.socket
                    answer = getattr(self, command)(id, **body) or {}
                success = {"headers": {"req_id": id}, "errcode": 0, "errmsg": "ok"}
                self.push(json.dumps(success | answer), socket)

    def ping(self, id):
        pass

    def aibot_respond_msg(self, id, msgtype, stream):
        reader, key = self._requests[id], stream["id"]
        assert reader and msgtype == "stream" and key not in self._finished
        if self.streams_expire and key in self.open_streams:
            return {"errcode": 846608, "errmsg": "stream message update expired"}
        if stream["content"] == "<think></think>":
            self.working[reader].append(True)
        elif self.send_failures:
            return self.send_failures[0]
        else:
            self._show(reader, stream["content"])
        self.open_streams.add(key)
        if stream["finish"]:
            self.open_streams.remove(key)
            self._finished.add(key)
        return None

    def aibot_respond_update_msg(self, id, response_type, template_card):
        assert self._requests.pop(id) is None and response_type == "update_template_card"
        self._keep_card(self.cards[template_card["task_id"]][0], template_card)

    def aibot_send_msg(self, id, chatid, msgtype, **content):
        assert chatid in self._requests.values()  # It may write only to those who have written.
        if self.send_failures:
            return self.send_failures.pop(0)
        if msgtype == "markdown":
            self._show(chatid, content[msgtype]["content"])
        elif msgtype == "template_card":
            assert content[msgtype]["task_id"] not in self.cards
            self._keep_card(chatid, content[msgtype])
        else:
            kind, *file = self._media[content[msgtype]["media_id"]]
            assert kind == msgtype
            self.files[chatid].append(tuple(file))
        return None

    def aibot_upload_media_init(self, id, type, filename, total_size, total_chunks, md5=None):
        assert type in ("file", "image") and total_size and total_chunks <= 100
        self._uploads[id] = type, filename, total_size, [None] * total_chunks
        return {"body": {"upload_id": id}}

    def aibot_upload_media_chunk(self, id, upload_id, chunk_index, base64_data):
        chunk = self._uploads[upload_id][-1][chunk_index] = base64.b64decode(
            base64_data, validate=True
        )
        assert 0 < len(chunk) <= 512 * 1024

    def aibot_upload_media_finish(self, id, upload_id):
        kind, name, size, chunks = self._uploads.pop(upload_id)
        self._media[id] = kind, name, b"".join(chunks)
        assert len(self._media[id][-1]) == size
        return {"body": {"type": kind, "media_id": id}}

    def _show(self, reader, content):
        assert content.strip() and len(content.encode()) <= 20_480
        self.show(reader, *from_markdown(content))

    def _keep_card(self, reader, card):
        keys = [button["key"] for button in card["button_list"]]
        assert card["card_type"] == "button_interaction" and 0 < len(set(keys)) == len(keys) <= 6
        assert re.fullmatch(r"[\w@-]{1,128}", card["task_id"]) and card["main_title"]["title"]
        self.cards[card["task_id"]] = reader, card

    def _call_back(self, command, body, reader):
        """WeCom keeps nothing for a robot that is not connected."""
        with self.changing():
            self._requests[id := f"request{next(self.ids)}"] = reader
            self.push(json.dumps({"cmd": command, "headers": {"req_id": id}, "body": body}))
