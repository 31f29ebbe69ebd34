"""A scripted model service that refuses what real ones refuse.

    model.script(call("notes", action="list"), fail(429, retry_after=1), say("Done").held())
    ...
    model.wait_until_held()
    model.release()
    assert model.requests[-1]["messages"][-1]["role"] == "tool"

A step may also be a function from the request to a step. A request that breaks a rule, or finds
the script empty, gets a 400 and fails the test when it ends.
"""

import collections
import json
import re
import select
import socket
import traceback

import pytest

from tests.harness import model_responses, model_rules, model_services
from tests.harness.loopback import LoopbackServer, chunk, read_head
from tests.harness.model_steps import (
    Fail,
    Raw,
    Silence,
    call,
    call_with,
    calls,
    drop,
    fail,
    raw,
    say,
    stall,
)

__all__ = ["ModelServer", "call", "call_with", "calls", "drop", "fail", "raw", "say", "stall"]

BYTES_PER_TOKEN = 4
_POLL_S = 0.02
_SENT = re.compile(r"\A\[\w+day \d{4}-.*\]\n")
_STREAM_HEAD = "HTTP/1.1 200 OK\r\nContent-Type: {}\r\nTransfer-Encoding: chunked\r\n\r\n"


class Request(dict):
    """The parsed body, with `raw` (its bytes), `path` and `headers` (lower-case names)."""

    def __init__(self, path, headers, raw):
        self.path, self.headers, self.raw = path, headers, raw

    @property
    def asked(self):
        """The user's messages, without the time that each text starts with."""
        said = [each["content"] for each in self["messages"] if each["role"] == "user"]
        return [_SENT.sub("", each) if isinstance(each, str) else each for each in said]

    @property
    def tool_names(self):
        return [tool.get("function", tool)["name"] for tool in self.get("tools", ())]


class HangUp(ConnectionError):
    """Ends the connection."""


class ModelServer(LoopbackServer):
    """`service` picks the dialect and the quirks; all the options can be changed later.

    With `api_key`, any other key is refused; with `models`, any other model. A request of more
    than `window_tokens` (its bytes / 4, plus its output cap) overflows.
    """

    def __init__(
        self, service="generic", *, tls=False, api_key=None, models=None, window_tokens=None
    ):
        assert service in model_services.SERVICES
        self.service = service
        self.api_key = api_key
        self.models = models
        self.window_tokens = window_tokens
        self.requests = []  # Every chat request, refused ones too.
        self.rejections = []  # Why each was refused. Clear it if that was the point.
        self.overflows = 0
        self._steps = collections.deque()
        self._default = None
        self._issued = {}
        self._held = 0
        self._releases = 0
        super().__init__(tls)
        self.url = self.origin + "/v1"

    def script(self, *steps):
        """Adds steps, one for each request to come."""
        self._steps.extend(steps)

    def always(self, step):
        """What to do whenever the script is empty."""
        self._default = step

    @property
    def steps_left(self):
        return len(self._steps)

    def wait_for_requests(self, count):
        self.wait_for(lambda: len(self.requests) >= count, f"request {count}")

    def wait_until_held(self):
        """Returns once a reply has paused or stalled."""
        self.wait_for(lambda: self._held, "a reply to be held")

    def release(self):
        """Lets one held reply go on, now or when it gets there."""
        with self.changing():
            self._releases += 1

    def check(self):
        assert not self.rejections, "the model service refused: " + "; ".join(self.rejections)

    def serve(self, connection):
        with connection.makefile("rb") as reader:
            try:
                while head := read_head(reader):
                    method, path, headers = head
                    size = int(headers.get("content-length", 0))
                    body = reader.read(size)
                    if len(body) < size:
                        return
                    self._answer(connection, method, Request(path, headers, body))
            except OSError:
                raise
            except Exception:  # Bytes left over from a short Content-Length end up here.
                self.rejections.append(traceback.format_exc())

    def _answer(self, connection, method, request):
        path = request.path.partition("?")[0]
        is_anthropic = path.endswith("/messages") or "anthropic-version" in request.headers
        service = "anthropic" if is_anthropic else self.service
        step = self._refusal_of_key(request, is_anthropic)
        if method == "GET" and path.endswith("/models") and not step:
            names = self.models or ["scripted"]
            if is_anthropic:
                names = names[: int(request.path.partition("limit=")[2] or 20)]
            data = [{"id": name, "object": "model"} for name in names]
            return send_json(connection, 200, {"object": "list", "data": data})
        if method == "POST":
            refusal = self._check(request, path, service)
            with self.changing():
                self.requests.append(request)
                step = step or refusal or self._next_step()
        step = step or fail(404, "Unknown path")
        if callable(step):
            step = step(request)
        return self._perform(connection, step, service, request)

    def _refusal_of_key(self, request, is_anthropic):
        wanted = self.api_key if is_anthropic else f"Bearer {self.api_key}"
        given = request.headers.get("x-api-key" if is_anthropic else "authorization")
        return fail("auth") if self.api_key and given != wanted else None

    def _check(self, request, path, service):
        require = model_rules.require
        try:
            endpoint = "/messages" if service == "anthropic" else "/chat/completions"
            is_responses = path.endswith("/responses") and service in ("openai", "generic")
            require(is_responses or path.endswith(endpoint), f"no such path {path}")
            require(request.headers.get("host"), "Host is required")
            require(request.headers.get("content-type") == "application/json", "Content-Type")
            request.update(model_rules.parse(request.raw))
            if service == "anthropic":
                model_rules.check_anthropic(request, request.headers, self._issued)
            elif is_responses:
                model_responses.check(request, self._issued)
            else:
                model_rules.check_openai(request, service, self._issued)
        except (model_rules.Rejected, KeyError, TypeError, AttributeError) as error:
            self.rejections.append(repr(error))
            return fail(400, str(error))
        if self.models and request["model"] not in self.models:
            return fail("model")
        cap = request.get("max_tokens") or request.get("max_completion_tokens") or 0
        if self.window_tokens and len(request.raw) // BYTES_PER_TOKEN + cap > self.window_tokens:
            self.overflows += 1
            return fail("overflow")
        return None

    def _next_step(self):
        if self._steps or self._default:
            return self._steps.popleft() if self._steps else self._default
        self.rejections.append(f"request {len(self.requests)} found the script empty")
        return fail(400, "The script is empty.")

    def _perform(self, connection, step, service, request):
        if isinstance(step, Silence):
            if not step.hangs_up:
                self._pause(connection, is_forever=True)
            raise HangUp
        if isinstance(step, Fail):
            key = request.headers.get("x-api-key") or request.headers.get("authorization", "")[7:]
            status, body = model_services.error(service, step, key, request.get("model", ""))
            send_json(connection, status, body if step.body is None else step.body, step.headers)
        elif isinstance(step, Raw):
            connection.sendall(_STREAM_HEAD.format(step.content_type).encode())
            for piece in step.pieces:
                is_bytes = isinstance(piece, bytes)
                send_chunks(
                    connection, [piece if is_bytes else model_services.event(piece, service)]
                )
            connection.sendall(chunk(b""))
        else:
            self._reply(connection, step, service, request)

    def _reply(self, connection, step, service, request):
        is_anthropic = service == "anthropic"
        dialect = model_services.AnthropicAnswer if is_anthropic else model_services.OpenAiAnswer
        dialect = model_responses.Answer if "input" in request else dialect
        answer = dialect(service, step, request)
        self._issued.update(dict.fromkeys(answer.call_ids, answer.message))
        if not request.get("stream"):
            send_json(connection, 200, answer.whole)
            return
        connection.sendall(_STREAM_HEAD.format("text/event-stream; charset=utf-8").encode())
        rest = answer.start + answer.pieces + answer.end
        if step.interruption:
            what, after = step.interruption
            count = len(answer.start) + ((len(answer.pieces) + 1) // 2 if after is None else after)
            send_chunks(connection, rest[:count])
            rest = rest[count:]
            if what == "drop":
                raise HangUp
            if isinstance(what, Fail):
                body = model_services.error(service, what)[1]
                rest = [model_services.event(body, service)]
            else:
                self._pause(connection, is_forever=what == "stall", filler=b": keep-alive\n\n")
        while step.before_piece and rest:
            step.before_piece()
            send_chunks(connection, [rest.pop(0)])
        send_chunks(connection, [*rest, b""])

    def _pause(self, connection, is_forever, filler=b""):
        """Until released, or until the client hangs up."""
        with self.changing():
            self._held += 1
        try:
            while True:
                with self.changing():
                    if self._releases and not is_forever:
                        self._releases -= 1
                        return
                if select.select([connection], [], [], _POLL_S)[0]:
                    if socket.socket.recv(connection, 1):
                        self.rejections.append("bytes arrived after the request's body")
                    raise HangUp
                if is_forever and filler:
                    connection.sendall(chunk(filler))
        finally:
            with self.changing():
                self._held -= 1


def send_chunks(connection, pieces):
    connection.sendall(b"".join(chunk(piece) for piece in pieces))


def send_json(connection, status, body, headers=None):
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    fields = {"Content-Type": "application/json", "Content-Length": len(data)} | (headers or {})
    head = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
    connection.sendall(f"HTTP/1.1 {status} Scripted\r\n{head}\r\n".encode() + data)


@pytest.fixture
def model_server():
    """Makes ModelServers: `model_server("moonshot", tls=True)`."""
    servers = []

    def start(*args, **options):
        servers.append(ModelServer(*args, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.close()
    for server in servers:
        server.check()


@pytest.fixture
def model(model_server):
    return model_server()
