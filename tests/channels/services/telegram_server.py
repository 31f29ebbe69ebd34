"""Telegram's Bot API, after its description in @grammyjs/types 5.0.0."""

import re
import zlib

from tests.channels.services.chat_server import SECRET, ChatServer
from tests.channels.services.markup import from_html

TOKEN = "123456:" + SECRET
BOT = {"id": 123456, "is_bot": True, "first_name": "Claw", "username": "claw_bot"}
TAGS = {"b", "strong", "i", "em", "s", "del", "a", "code", "pre", "blockquote"}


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
        self.messages = {}  # The chat and the last text of each of the bot's, by id.
        self.refuses_markup = False
        self.keyboards = {}  # By message id.
        self.toasts = []
        self._users = {}
        self._files = {}

    def write(self, user, text=None, group=None, topic=None, **content):
        """What goes to a topic is seen by "GROUP/TOPIC"."""
        person = self._person(user)
        chat = {"id": person["id"], "type": "private"}
        if group:
            chat = {"id": -zlib.crc32(group.encode()), "type": "supergroup"}
            self._users[chat["id"]] = group
        message = {"message_id": next(self.ids), "from": person, "chat": chat, "date": 1}
        if topic:
            start = {"message_id": topic, "from": BOT, "forum_topic_created": {"name": "A topic"}}
            message |= {"message_thread_id": topic, "is_topic_message": True}
            message["reply_to_message"] = start
        return self.add(message=message | content | ({"text": text} if text else {}))

    def attach(self, user, name, data, **more):
        self.write(user, document=self.file(data, file_name=name, file_size=len(data)), **more)

    def allow(self, user):
        self.press(user, "Allow once", list(self.keyboards.items())[-1])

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
        if method in ("sendMessage", "sendPhoto", "sendDocument") and self.send_failures:
            return self.send_failures.pop(0)
        arguments = request.form if method in ("sendPhoto", "sendDocument") else request.json
        if self.refuses_markup and "parse_mode" in arguments:
            return refusal(400, "Bad Request: can't parse entities: Unsupported start tag")
        if method == "editMessageText" and arguments["message_id"] not in self.messages:
            return refusal(400, "Bad Request: message to edit not found")
        return 200, {"ok": True, "result": getattr(self, method)(**arguments)}

    def getMe(self):
        return BOT

    def getUpdates(self, offset=0, limit=100, timeout=0, allowed_updates=()):
        assert 1 <= limit <= 100 and {"message", "callback_query"} <= set(allowed_updates)
        self.offsets.append(offset)
        polls = len(self.offsets)
        self.updates = [u for u in self.updates if u["update_id"] >= offset or "is_repeat" in u]
        self.hold(lambda: self.updates or len(self.offsets) > polls, timeout)
        batch = self.updates[:limit] if len(self.offsets) == polls else []
        self.updates = [u for u in self.updates if not (u in batch and "is_repeat" in u)]
        return batch

    def sendMessage(self, chat_id, message_thread_id=None, reply_markup=None, **content):
        id = next(self.ids)
        self._show(id, self._reader(chat_id, message_thread_id), **content)
        if reply_markup:
            keys = [key for row in reply_markup["inline_keyboard"] for key in row]
            assert all(1 <= len(key["callback_data"].encode()) <= 64 for key in keys)
            self.keyboards[id] = chat_id, {key["text"]: key["callback_data"] for key in keys}
        return {"message_id": id}

    def editMessageText(self, chat_id, message_id, **content):
        reader, before = self.messages[message_id]
        assert reader.partition("/")[0] == self._users[chat_id] and content["text"] != before
        self._show(message_id, reader, **content)
        return {"message_id": message_id}

    def sendChatAction(self, chat_id, action, message_thread_id=None):
        assert action == "typing"
        self.working[self._reader(chat_id, message_thread_id)].append(True)
        return True

    def sendPhoto(self, chat_id, photo, message_thread_id=None):
        assert photo[1].startswith((b"\xff\xd8\xff", b"\x89PNG"))
        return self.sendDocument(chat_id, photo, message_thread_id)

    def sendDocument(self, chat_id, document, message_thread_id=None):
        assert document[1]
        self.files[self._reader(chat_id, message_thread_id)].append(document)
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

    def _reader(self, chat_id, topic):
        return self._users[int(chat_id)] + (f"/{topic}" if topic else "")

    def _show(self, id, reader, text, link_preview_options, parse_mode=None):
        self.messages[id], spans = (reader, text), []
        if parse_mode:
            bare = re.sub(r"</?[a-z]+( [a-z]+=\"[^\"<>]*\")?>|&(lt|gt|amp|quot);", "", text)
            assert parse_mode == "HTML" and not set("<>&") & set(bare)
            text, spans = from_html(text, TAGS)
        assert text.strip() and len(text.encode("utf-16-le")) <= 2 * 4096
        assert link_preview_options == {"is_disabled": True}
        self.show(reader, text, spans)

    def _person(self, user):
        id = 5_000_000_000 + zlib.crc32(user.encode())
        self._users[id] = user
        return {"id": id, "is_bot": False, "first_name": user}
