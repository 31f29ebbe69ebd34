"""The loopback chat service of post_channel.py: a long poll in, and 4,096 characters out."""

import json

from tests.harness.loopback import LoopbackServer, read_head

TOKEN = "post-secret-0123456789"
MAX_CHARACTERS = 4096


class PostOffice(LoopbackServer):
    def __init__(self):
        self.inbox = []
        self.sent = []
        self.polls = []  # The box and the cursor of each.
        self.send_failures = []  # Statuses for the sends to come.
        self.poll_failures = []
        self._is_closing = False
        super().__init__(False)

    def write(self, sender, text, chat=None, box="post1", id=None):
        with self.changing():
            number = len(self.inbox) + 1
            message = {"number": number, "id": id or number, "box": box, "text": text}
            self.inbox.append(message | {"from": sender, "chat": chat or sender})

    def wait_until_read(self, box="post1"):
        self.wait_for(lambda: (box, len(self.inbox)) in self.polls, "the device to read its mail")

    def texts(self, chat):
        return [text for to, text in self.sent if to == chat]

    def wait_for_text(self, chat, part):
        self.wait_for(lambda: any(part in text for text in self.texts(chat)), repr(part))

    def hang_up(self):
        with self.changing():
            self._is_closing = True

    def serve(self, connection):
        with connection.makefile("rb") as reader:
            while head := read_head(reader):
                fields = json.loads(reader.read(int(head[2]["content-length"])))
                act = self._poll if head[1] == "/poll" else self._send
                status, answer = act(fields) if fields["token"] == TOKEN else (401, None)
                body = json.dumps(answer).encode()
                head = f"HTTP/1.1 {status} X\r\nContent-Length: {len(body)}\r\n\r\n"
                connection.sendall(head.encode() + body)

    def _poll(self, fields):
        def unread():
            return [m for m in self.inbox[fields["after"] :] if m["box"] == fields["box"]]

        with self.changing():
            self.polls.append((fields["box"], fields["after"]))
        if self.poll_failures:
            return self.poll_failures.pop(0), None
        self.wait_for(lambda: unread() or self._is_closing, "mail")
        if self._is_closing:
            raise ConnectionError
        return 200, unread()

    def _send(self, fields):
        if self.send_failures:
            return self.send_failures.pop(0), None
        if not fields["text"].strip() or len(fields["text"]) > MAX_CHARACTERS:
            return 400, None
        with self.changing():
            self.sent.append((fields["chat"], fields["text"]))
        return 200, None
