"""Servers made with the official SDK, on loopback."""

import json
import socket
import threading
from contextlib import ExitStack
from datetime import date
from typing import Annotated, Literal

import pytest

from tests.harness.device import wait_for

TOKEN = "mcp-secret-0123456789"


def make_app(answers_in_json, **options):
    # Imported here, as the SDK takes a second that other tests need not wait.
    from mcp.server.mcpserver import Context, Image, MCPServer
    from mcp.server.mcpserver.exceptions import ToolError
    from mcp.shared.message import ServerMessageMetadata
    from mcp_types import EmptyResult, PingRequest, ToolAnnotations
    from pydantic import BaseModel, Field

    server = MCPServer("home", log_level="CRITICAL", **options)

    class Room(BaseModel):
        name: str
        mood: Literal["warm", "cool"] = "warm"
        inside: "list[Room]" = []

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    async def add(a: int, b: int, context: Context) -> int:
        """Adds two numbers."""
        await context.report_progress(1, 2)
        if a < 0:  # It asks the client something first, as only the older generation can.
            related = ServerMessageMetadata(related_request_id=context.request_context.request_id)
            await context.session.send_request(PingRequest(), EmptyResult, metadata=related)
        return a + b

    @server.tool(name="lights.set")
    def set_lights(
        room: Room,
        until: date | None,
        region: Annotated[str, Field(json_schema_extra={"x-mcp-header": "Region"})],
        level: Annotated[float, Field(gt=0)] = 1,
        span: tuple[int, str] | None = None,
        confirm: bool = False,
    ) -> str:
        return f"{room.name} {until} {region} {confirm}"

    @server.tool()
    def broken() -> str:
        raise ToolError(f"The fuse blew, {TOKEN}")

    @server.tool(structured_output=False)
    def big(size: int):
        return [Image(data=b"png", format="png"), "é" * size]

    @server.resource("home://manual", description="How it all works")
    def manual() -> str:
        return "é" * 5000 + "The end"

    @server.resource("home://plan", mime_type="image/png")
    def plan() -> bytes:
        return b"png"

    @server.resource("home://rooms/{name}", mime_type="text/csv")
    def room(name: str) -> bytes:
        return f"{name},21 °C".encode()

    return server.streamable_http_app(json_response=answers_in_json)


class Server:
    """It asks for TOKEN and keeps each request. `is_older` makes it refuse the newer generation,
    as servers from before it do, so that the SDK's handshake and sessions are used."""

    def __init__(self, is_older, answers_in_json):
        import uvicorn

        self.token = TOKEN
        self.requests = []
        self.forgotten_session = None
        self._is_older = is_older
        self._app = make_app(answers_in_json)
        self._socket = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._socket.getsockname()[1]}/mcp"
        self._server = uvicorn.Server(uvicorn.Config(self, log_level="critical", ws="none"))
        self._thread = threading.Thread(target=self._server.run, args=([self._socket],))
        self._thread.start()
        wait_for(lambda: self._server.started)

    @property
    def methods(self):
        return [body.get("method") for _, body in self.requests]

    def close(self):
        self._server.should_exit = True
        self._thread.join()
        self._socket.close()

    async def __call__(self, scope, receive, send):
        from starlette.responses import Response

        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = {name.decode(): value.decode() for name, value in scope["headers"]}
        pieces = [await receive()]
        while pieces[-1].get("more_body"):
            pieces.append(await receive())
        self.requests.append((headers, json.loads(b"".join(piece["body"] for piece in pieces))))

        async def replay():
            return pieces.pop(0) if pieces else await receive()

        app = self._app
        if headers.get("authorization") != "Bearer " + TOKEN:
            app = Response(status_code=401)
        elif self._is_older and headers.get("mcp-protocol-version", "") >= "2026":
            app = Response("Bad Request: Unsupported protocol version", 400)
        elif headers.get("mcp-session-id", "") == self.forgotten_session:
            app = Response(status_code=404)
        return await app(scope, replay, send)


@pytest.fixture
def serve():
    with ExitStack() as stack:

        def start(is_older=False, answers_in_json=False):
            server = Server(is_older, answers_in_json)
            stack.callback(server.close)
            return server

        yield start


@pytest.fixture
def connect(device, serve):
    def start(**options):
        server = serve(**options)
        fields = {"name": "home", "url": server.url, "token": TOKEN, "summary": "the lights"}
        assert device.request("mcp_server", op="add", **fields)["ok"]
        return server

    return start
