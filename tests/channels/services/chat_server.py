"""What the stand-ins for the chat services share. A request that breaks a rule fails the test."""

import collections
import email
import email.policy
import itertools
import json
import socket
import threading
import traceback
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from tests.harness.loopback import WAIT_S, LoopbackServer, read_head, tls_context
from tests.harness.model_server import send_json

SECRET = "s3cret-0123456789"
CURSOR = "▍"


def last_said(request):
    """The last request in what a model was sent, with what it quotes."""
    said = [each for each in request.asked if not str(each).startswith("From your memory")]
    return "\n\n".join(said[-2:]) if "Not the sender's own words]" in said[-1] else said[-1]


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes

    @property
    def json(self):
        assert self.method != "GET" and self.headers["content-type"] == "application/json"
        return json.loads(self.body.decode())

    @property
    def form(self):
        """A multipart form's fields. A file is its name and its bytes."""
        head = f"Content-Type: {self.headers['content-type']}\r\n\r\n".encode()
        fields = {}
        for part in email.message_from_bytes(
            head + self.body, policy=email.policy.HTTP
        ).get_payload():
            data, name = part.get_payload(decode=True), part.get_filename()
            assert not part.defects
            fields[part.get_param("name", header="content-disposition")] = (
                (name, data) if name else data.decode()
            )
        return fields


class ChatServer(LoopbackServer):
    """Subclasses have `name`, `values`, `write(user, text)`, and `answer(request)`.

    One that `carries` files in has `attach(user, name, data)` too.
    """

    carries = frozenset({"formatting", "files in", "files out"})

    def __init__(self, certificate=False):
        self.faults = []
        self.sent = collections.defaultdict(list)  # What each user sees of the bot's messages.
        self.spans = collections.defaultdict(list)  # Their formatted parts, as in markup.py.
        self.drafts = collections.defaultdict(list)  # Each state of a message that was unfinished.
        self.files = collections.defaultdict(list)  # The name and the bytes of each.
        self.working = collections.defaultdict(list)  # Each time the indicator was set or cleared.
        self.send_failures = []  # A (status, body) for each of the next sends.
        self.ids = itertools.count(7_000_000_001)  # Past 32 bits.
        self.is_closed = False
        super().__init__(certificate)

    def serve(self, connection):
        with connection.makefile("rb") as reader:
            while head := read_head(reader):
                method, target, headers = head
                size, url = int(headers.get("content-length", 0)), urlsplit(target)
                body = reader.read(size)
                if len(body) < size:
                    return
                request = Request(method, url.path, dict(parse_qsl(url.query)), headers, body)
                with self.changing():  # So a test that sees a message knows that it was answered.
                    try:
                        reply = self.answer(request)
                    except Exception:
                        self.faults.append(traceback.format_exc())
                        reply = 400, {}
                    connection.settimeout(WAIT_S)
                    send_json(connection, *reply)
                    connection.settimeout(None)

    def show(self, user, text, spans=()):
        """Within `answer`: a new message, or a draft's next state."""
        if text.endswith(CURSOR):
            self.drafts[user].append(text.removesuffix(CURSOR).strip())
        else:
            self.sent[user].append(text)
            self.spans[user] += spans

    def allow(self, user):
        self.write(user, "/allow")

    def hold(self, condition, seconds):
        """Within `answer`: waits as a long poll does."""
        self._changed.notify_all()
        self._changed.wait_for(lambda: self.is_closed or condition(), seconds)

    def wait_for_text(self, user, part):
        self.wait_for(lambda: part in "".join(self.sent[user]) or self.faults, f"{part!r}")
        assert not self.faults

    def close(self):
        with self.changing():
            self.is_closed = True
        super().close()
        assert not self.faults, "\n".join(self.faults)


class GatewayServer(ChatServer):
    """One with a WebSocket too, from the `websockets` package. Subclasses add `converse`."""

    def __init__(self, certificate=False):
        super().__init__(certificate)
        self.socket = None
        self.tokens = []  # Only the last is good.
        context = tls_context(certificate) if certificate else None
        self._gateway = serve(self._converse, "127.0.0.1", 0, ssl=context)
        port = self._gateway.socket.getsockname()[1]
        self.gateway_url = f"{'wss' if certificate else 'ws'}://127.0.0.1:{port}"
        threading.Thread(target=self._gateway.serve_forever, daemon=True).start()

    def new_token(self):
        self.tokens.append(f"token-{next(self.ids)}")
        return self.tokens[-1]

    def push(self, message, to=None):
        try:
            if to := to or self.socket:
                to.send(message)
        except ConnectionClosed:
            pass  # It comes again on the next connection.

    def close_connections(self):
        super().close_connections()
        if self.socket and self.socket.socket.fileno() >= 0:
            socket.socket.shutdown(self.socket.socket, socket.SHUT_RDWR)

    def close(self):
        self._gateway.shutdown()
        super().close()

    def _converse(self, connection):
        try:
            self.converse(connection)
        except ConnectionClosed as closed:
            if closed.sent and closed.sent.code in (1002, 1007):
                self.faults.append(str(closed))
        except Exception:
            self.faults.append(traceback.format_exc())
        with self.changing():
            self.socket = None if self.socket is connection else self.socket
