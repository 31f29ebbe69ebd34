"""JSON-RPC as MCP uses it. No session is kept, so each request stands alone."""

from typing import TYPE_CHECKING, Mapping

from system.mcp_wire import (
    EARLIER,
    HEADER_MISMATCH,
    INVALID_PARAMS,
    META,
    MODERN,
    UNSUPPORTED_VERSION,
    decode_header,
)

if TYPE_CHECKING:
    from system.shapes import JsonIn, JsonOut


class RpcError(Exception):
    """A JSON-RPC error, with the HTTP status that carries it."""

    def __init__(self, code: int, message: str, status: int = 400, data: object = None) -> None:
        super().__init__(message)
        self.code = code
        self.status = status
        self.data = data

    def reply(self, id: object) -> JsonOut:
        error = {"code": self.code, "message": str(self)}
        if self.data:
            error["data"] = self.data
        return {"jsonrpc": "2.0", "id": id, "error": error}


def is_modern(method: str, params: JsonIn, headers: Mapping[str, str]) -> bool:
    """Which form the request has. Raises if it keeps to neither."""
    meta = params.get("_meta")
    meta = meta if isinstance(meta, dict) else {}
    in_body, in_header = meta.get(META + "protocolVersion"), headers.get("MCP-Protocol-Version")
    if in_body is None and (in_header is None or in_header in EARLIER):
        return False
    if in_body is not None and in_body != in_header:
        raise RpcError(HEADER_MISMATCH, "MCP-Protocol-Version must match the body.")
    if in_header != MODERN:
        versions = {"supported": (MODERN,) + EARLIER, "requested": in_header}
        raise RpcError(UNSUPPORTED_VERSION, "Unsupported protocol version.", data=versions)
    if in_body is None or not isinstance(meta.get(META + "clientCapabilities"), dict):
        raise RpcError(INVALID_PARAMS, "_meta needs protocolVersion and clientCapabilities.")
    if headers.get("Mcp-Method") != method:
        raise RpcError(HEADER_MISMATCH, "Mcp-Method must match the body.")
    if method == "tools/call" and decode_header(headers.get("Mcp-Name", "")) != params.get("name"):
        raise RpcError(HEADER_MISMATCH, "Mcp-Name must match the body.")
    return True
