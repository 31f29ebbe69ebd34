"""Answers POST /mcp while the channel is on."""

from typing import TYPE_CHECKING, Any

from channels.channel import Channel
from channels.lan.routes import read_body
from channels.lan.site import Site
from firmware.features.mcp_server import protocol
from firmware.features.mcp_server.calls import Calls
from firmware.features.mcp_server.photo import with_photo
from firmware.features.mcp_server.protocol import RpcError
from system import jsontext, mcp_wire
from system.version import VERSION

if TYPE_CHECKING:
    from channels.lan.routes import Routes
    from channels.link import Link

MAX_BODY_BYTES = 160 * 1024  # An app's whole source, escaped.
_SERVER = {"name": "tabclaw", "version": VERSION}
_OFFER = {
    "capabilities": {"tools": {}},
    "instructions": "The tools of a Tab5. A risky call waits until its owner approves it there.",
}
_UNCACHED = {"ttlMs": 0, "cacheScope": "private"}


class McpServer(Channel):
    def __init__(self, link: Link, parts: Any) -> None:
        super().__init__(link)
        self._calls = Calls(parts)
        self._lan = parts.lan

    async def run(self) -> None:
        site = Site("/mcp", self._add_routes, "mcp", MAX_BODY_BYTES)
        await self._lan.serve(site, on_ready=self.link.online)

    def _add_routes(self, app: Routes) -> None:
        app.post("/mcp")(self._post)

    async def _post(self, request: Any) -> Any:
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

    async def _do(self, request: Any, id: Any, method: str, params: dict[str, Any]) -> Any:
        is_modern = protocol.is_modern(method, params, request.headers)
        result: dict[str, Any]
        if method == "tools/call":
            result = await self._calls.run(request.g.person, id, params, request.stream)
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


def _parse(body: bytes) -> dict[str, Any]:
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
