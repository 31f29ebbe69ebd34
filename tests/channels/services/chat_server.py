"""What the stand-ins for the chat services share. A request that breaks a rule fails the test."""

import collections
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


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes

    @property
    def json(self):
        assert self.method == "POST" and self.headers["content-type"] == "application/json"
        return json.loads(self.body.decode())


class ChatServer(LoopbackServer):
    """Subclasses have `name`, `values`, `write(user, text)`, and `answer(request)`."""

    def __init__(self, certificate=False):
        self.faults = []
        self.sent = collections.defaultdict(list)  # The texts that the bot sent, by user.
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
