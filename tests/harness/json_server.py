"""The part that loopback servers of JSON APIs share."""

import json
from urllib.parse import parse_qsl, urlsplit

from tests.harness.loopback import LoopbackServer, read_head
from tests.harness.raw_server import Received


class JsonServer(LoopbackServer):
    """Subclasses write `answer(request, path, query)`, which gives a status, and JSON or text."""

    def __init__(self, tls=False):
        self.requests = []
        super().__init__(tls)
        self.host = self.origin.partition("://")[2]

    def serve(self, connection):
        with connection.makefile("rb") as reader:
            while head := read_head(reader):
                request = Received(*head, reader.read(int(head[2].get("content-length", 0))))
                url = urlsplit(request.path)
                with self.changing():
                    self.requests.append(request)
                    status, body = self.answer(request, url.path, dict(parse_qsl(url.query)))
                is_text = isinstance(body, str)
                kind = "text/plain; charset=utf-8" if is_text else "application/json"
                data = (body if is_text else json.dumps(body)).encode()
                lines = (
                    f"HTTP/1.1 {status} -\r\nContent-Type: {kind}\r\nContent-Length: {len(data)}"
                )
                connection.sendall(f"{lines}\r\n\r\n".encode() + data * (request.method != "HEAD"))
