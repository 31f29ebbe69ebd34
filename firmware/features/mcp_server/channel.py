"""The MCP server's channel, which answers POST /mcp while it is on."""

from typing import TYPE_CHECKING

from channels.channel import Channel
from channels.lan.routes import read_body
from channels.lan.site import Site
from firmware.features.mcp_server import protocol
from firmware.features.mcp_server.photo import with_photo
from firmware.features.mcp_server.protocol import RpcError
from system import jsontext, mcp_wire
from system.version import VERSION

if TYPE_CHECKING:
    from channels.lan.lan import Lan
    from channels.lan.routes import HttpRequest
    from channels.link import Link
    from firmware.features.mcp_server.calls import ClientCalls
    from system.shapes import JsonIn

MAX_BODY_BYTES = 160 * 1024  # An app's whole source, escaped.
_SERVER = {"name": "tabclaw", "version": VERSION}
_OFFER = {
    "capabilities": {"tools": {}},
    "instructions": "The tools of a Tab5. A risky call waits until its owner approves it there.",
}
_UNCACHED = {"ttlMs": 0, "cacheScope": "private"}


class McpServer(Channel):
    """The MCP transport: each request lists the registry's tools, or calls one."""

    def __init__(self, link: Link, lan: Lan, calls: ClientCalls) -> None:
        super().__init__(link)
        self._lan = lan
        self._calls = calls

    async def run(self) -> None:
        site = Site("/mcp", lambda routes: routes.post("/mcp")(self._post), "mcp", MAX_BODY_BYTES)
        await self._lan.serve(site, on_ready=self.link.online)

    async def _post(self, request: HttpRequest) -> object:
        id = None
        try:
            message = _parse(await read_body(request))
            id, method, params = message.get("id"), message["method"], message.get("params") or {}
            if id is None:
                if method == "notifications/cancelled":
                    self._calls.cancel(request.g.person, params.get("requestId"))
                return b"", 202
            result = await self._do(request, id, method, params)
            photo, reply = result.pop("photo", None), {"jsonrpc": "2.0", "id": id, "result": result}
            return with_photo(reply, photo) if photo else reply
        except RpcError as error:
            return error.reply(id), error.status

    async def _do(self, request: HttpRequest, id: object, method: str, params: JsonIn) -> JsonIn:
        is_modern = protocol.is_modern(method, params, request.headers)
        result: JsonIn
        if method == "tools/call":
            result = await self._calls.run(request, id, params)
        elif method == "tools/list":
            result = {"tools": self._calls.specs()} | (_UNCACHED if is_modern else {})
        elif method == "server/discover" and is_modern:
            result = (
                _OFFER | _UNCACHED | {"supportedVersions": (mcp_wire.MODERN,) + mcp_wire.EARLIER}
            )
        elif method == "initialize" and not is_modern:
            asked = params.get("protocolVersion")
            version = asked if asked in mcp_wire.EARLIER else mcp_wire.EARLIER[0]
            result = _OFFER | {"protocolVersion": version, "serverInfo": _SERVER}
        elif method == "ping" and not is_modern:
            result = {}
        else:
            # In the earlier forms, 404 would mean that the session is gone.
            raise RpcError(mcp_wire.NO_SUCH_METHOD, "Method not found.", 404 if is_modern else 200)
        if is_modern:
            result |= {"resultType": "complete", "_meta": {mcp_wire.META + "serverInfo": _SERVER}}
        return result


def _parse(body: bytes) -> JsonIn:
    try:
        message = jsontext.loads(body)
    except ValueError as error:
        raise RpcError(mcp_wire.PARSE_ERROR, f"The body was not read: {error}.")
    if not (
        isinstance(message, dict)
        and message.get("jsonrpc") == "2.0"
        and isinstance(message.get("method"), str)
        and isinstance(message.get("params") or {}, dict)
        and type(message.get("id", 0)) in (int, str)
    ):
        raise RpcError(mcp_wire.INVALID_REQUEST, "Send one JSON-RPC 2.0 request or notification.")
    return message
