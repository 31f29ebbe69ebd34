"""A server's resources, as one more tool of its group: it lists them, and reads one."""

import binascii
from typing import TYPE_CHECKING

from firmware.features.mcp_client.client import ServerRefusal
from system import mcp_wire, text
from tools_registry import schema
from tools_registry.tool import SENSITIVE, Action, Tool, ToolError

if TYPE_CHECKING:
    from agent.turn import Turn
    from firmware.features.mcp_client.client import McpClient
    from system.shapes import JsonIn, JsonOut

MAX_PAGES = 20
MAX_LISTING_BYTES = 128 * 1024
PIECE_BYTES = 8 * 1024
_ABOUT = (
    "This server's documents and data. Without uri it lists them, and templates whose {parts} you "
    "fill in. With uri it reads one."
)
_MORE = "[There are more, which are not listed]"
_LISTS = (
    ("resources/list", "resources", "uri"),
    ("resources/templates/list", "resourceTemplates", "uriTemplate"),
)


def tool(client: McpClient, server: str, name: str) -> Tool:
    place = "the MCP server " + server

    def assess(arguments: JsonIn) -> Action:
        uri = arguments.get("uri", "")
        summary = f"Read {uri} from {place}" if uri else "List the resources of " + place
        return Action(SENSITIVE, summary, text=uri, source=place, receipt="")

    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        uri = arguments.get("uri", "")
        data = client.redacted(await (_read(client, uri) if uri else _list(client))).encode()
        start = text.boundary(data, arguments.get("offset", 0))
        end = text.boundary(data, start + PIECE_BYTES)
        piece: dict[str, object] = {"text": data[start:end].decode()}
        return piece | {"next_offset": end} if end < len(data) else piece

    offset = schema.integer(0, 2**30 - 1, "A result's next_offset, for more of it")
    return Tool(name, _ABOUT, schema.record("", uri=schema.string(), offset=offset), assess, run)


async def _list(client: McpClient) -> str:
    lines, size = [], 0
    for method, key, address in _LISTS:
        page: JsonIn = {}
        for _ in range(MAX_PAGES):
            try:
                result = await client.request(method, page)
            except ServerRefusal as refusal:
                if refusal.rpc_code != mcp_wire.NO_SUCH_METHOD:
                    raise
                break
            for each in _objects(result, key):
                shown = [each.get(part) for part in (address, "name", "mimeType", "description")]
                lines.append(text.one_line(" | ".join([str(x) for x in shown if x]), 600))
                size += len(lines[-1])
                if size > MAX_LISTING_BYTES:
                    return "\n".join(lines + [_MORE])
            if not isinstance(result.get("nextCursor"), str):
                break
            page = {"cursor": result["nextCursor"]}
        else:
            lines.append(_MORE)
    return "\n".join(lines) or "It lists no resources."


async def _read(client: McpClient, uri: str) -> str:
    result = await client.request("resources/read", {"uri": uri}, {"Mcp-Name": uri})
    if result.get("resultType", "complete") != "complete":
        raise ToolError("mcp_input_required: the server asks for input that cannot be given.")
    return "\n".join([_text_of(each) for each in _objects(result, "contents")])


def _text_of(content: JsonIn) -> str:
    kind, blob = str(content.get("mimeType") or "binary data"), content.get("blob")
    if isinstance(content.get("text"), str):
        return str(content["text"])
    if isinstance(blob, str) and (kind.startswith("text/") or kind.endswith(("json", "xml"))):
        try:
            return text.decode(binascii.a2b_base64(blob))
        except ValueError:
            pass  # It is named below, like any other that cannot be read.
    return f"[{text.one_line(kind, 80)}, which is not shown]"


def _objects(result: JsonIn, key: str) -> list[JsonIn]:
    found = result.get(key)
    return [each for each in found if isinstance(each, dict)] if isinstance(found, list) else []
