"""Telegram's Bot API, after core.telegram.org/bots/api."""

import email
import email.policy
import zlib

from tests.channels.services.chat_server import SECRET, ChatServer

TOKEN = "123456:" + SECRET


def refusal(status, description, **parameters):
    body = {"ok": False, "error_code": status, "description": description}
    return status, body | ({"parameters": parameters} if parameters else {})


class Telegram(ChatServer):
    name = "telegram"

    def __init__(self, certificate=False):
        super().__init__(certificate)
        self.values = {"token": TOKEN, "api_url": self.origin}
        self.updates = []  # Those that are not confirmed.
        self.offsets = []
        self.downloads = []
        self.photos = []
        self.keyboards = {}  # By message id.
        self.toasts = []
        self._users = {}
        self._files = {}

    def write(self, user, text=None, group=None, **content):
        person = self._person(user)
        chat = {"id": person["id"], "type": "private"}
        if group:
            chat = {"id": -zlib.crc32(group.encode()), "type": "group"}
            self._users[chat["id"]] = group
        message = {"message_id": next(self.ids), "from": person, "chat": chat, "date": 1}
        return self.add(message=message | content | ({"text": text} if text else {}))

    def file(self, data, **facts):
        id = f"file{len(self._files)}"
        self._files[id] = data
        return {"file_id": id, "file_unique_id": id} | facts

    def press(self, user, label, keyboard):
        id, (chat, buttons) = keyboard
        message = {"message_id": id, "chat": {"id": chat}}
        press = {"id": str(next(self.ids)), "from": self._person(user), "data": buttons[label]}
        self.add(callback_query=press | {"message": message, "chat_instance": "1"})

    def add(self, **update):
        with self.changing():
            self.updates.append({"update_id": next(self.ids)} | update)
            return self.updates[-1]

    def repeat(self, update):
        with self.changing():
            self.updates.append(update | {"is_repeat": True})

    def answer(self, request):
        if request.path.startswith(f"/file/bot{TOKEN}/stored/"):
            self.downloads.append(request.path.rpartition("/")[2])
            return 200, self._files[self.downloads[-1]]
        bot, _, method = request.path.rpartition("/")
        if bot != "/bot" + TOKEN:
            return refusal(401, "Unauthorized")
        if method.startswith("send") and self.send_failures:
            return self.send_failures.pop(0)
        arguments = _form(request) if method == "sendPhoto" else request.json
        return 200, {"ok": True, "result": getattr(self, method)(**arguments)}

    def getMe(self):
        return {"id": 123456, "is_bot": True, "first_name": "Claw", "username": "claw_bot"}

    def getUpdates(self, offset=0, limit=100, timeout=0, allowed_updates=()):
        assert 1 <= limit <= 100 and {"message", "callback_query"} <= set(allowed_updates)
        self.offsets.append(offset)
        polls = len(self.offsets)
        self.updates = [u for u in self.updates if u["update_id"] >= offset or "is_repeat" in u]
        self.hold(lambda: self.updates or len(self.offsets) > polls, timeout)
        batch = self.updates[:limit] if len(self.offsets) == polls else []
        self.updates = [u for u in self.updates if not (u in batch and "is_repeat" in u)]
        return batch

    def sendMessage(self, chat_id, text, link_preview_options, reply_markup=None):
        assert text.strip() and len(text.encode("utf-16-le")) <= 2 * 4096
        assert link_preview_options == {"is_disabled": True}
        self.sent[self._users[chat_id]].append(text)
        id = next(self.ids)
        if reply_markup:
            keys = [key for row in reply_markup["inline_keyboard"] for key in row]
            assert all(1 <= len(key["callback_data"].encode()) <= 64 for key in keys)
            self.keyboards[id] = chat_id, {key["text"]: key["callback_data"] for key in keys}
        return {"message_id": id}

    def sendPhoto(self, chat_id, photo):
        self.photos.append((self._users[int(chat_id)], photo))
        return {"message_id": next(self.ids)}

    def getFile(self, file_id):
        return {"file_id": file_id, "file_path": "stored/" + file_id}

    def answerCallbackQuery(self, callback_query_id, text):
        assert isinstance(callback_query_id, str) and len(text) <= 200
        self.toasts.append(text)
        return True

    def editMessageReplyMarkup(self, chat_id, message_id):
        assert self.keyboards.pop(message_id, (chat_id,))[0] == chat_id
        return True

    def _person(self, user):
        id = 5_000_000_000 + zlib.crc32(user.encode())
        self._users[id] = user
        return {"id": id, "is_bot": False, "first_name": user}


def _form(request):
    head = f"Content-Type: {request.headers['content-type']}\r\n\r\n".encode()
    form = email.message_from_bytes(head + request.body, policy=email.policy.strict)
    parts = {part.get_param("name", header="content-disposition"): part for part in form.walk()}
    assert parts["photo"].get_filename()
    return {name: part.get_payload(decode=True) for name, part in parts.items() if name}
