"""An HTTP server that answers with exactly the bytes that a test gives it."""

import collections
import time

from tests.harness.loopback import LoopbackServer, read_head

CLOSE = "close"
HANG = "hang"  # Until the client hangs up.
OK = b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok"
_GAP_S = 0.001  # Usually makes each piece a read of its own. No test fails if it does not.

Received = collections.namedtuple("Received", "method path headers body")


def answer(body, kind="text/plain", status=200, **headers):
    """A whole response. An underscore in a header's name stands for a hyphen."""
    body = body.encode() if isinstance(body, str) else body
    headers |= {"content_type": kind, "content_length": len(body)}
    lines = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items())
    return f"HTTP/1.1 {status} X\r\n{lines}\r\n".encode() + body


class RawServer(LoopbackServer):
    """Each answer is bytes, or a list of bytes, CLOSE and HANG. After the last, it answers OK."""

    def __init__(self, *answers, tls=False):
        self.requests = []
        self._answers = collections.deque(answers)
        super().__init__(tls)

    def serve(self, connection):
        with connection.makefile("rb") as reader:
            while head := read_head(reader):
                body = reader.read(int(head[2].get("content-length", 0)))
                with self.changing():
                    self.requests.append(Received(*head, body))
                    answer = self._answers.popleft() if self._answers else OK
                for piece in answer if isinstance(answer, list) else [answer]:
                    if piece == HANG:
                        reader.read()
                    if piece in (CLOSE, HANG):
                        return
                    connection.sendall(piece)
                    time.sleep(_GAP_S)


class MuteServer(LoopbackServer):
    """Accepts, reads, and never says a word: to a TLS client, a handshake that hangs."""

    def serve(self, connection):
        while connection.recv(65536):
            pass
