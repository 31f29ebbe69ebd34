"""A server's tools, made into the registry's."""

import asyncio
from typing import TYPE_CHECKING

from firmware.features.mcp_client import cleaning
from system import jsontext, log, text
from tools_registry.tool import DESTRUCTIVE, SENSITIVE, Action, Tool, ToolError

if TYPE_CHECKING:
    from agent.turn import Turn
    from firmware.features.mcp_client.client import McpClient
    from system.shapes import JsonIn, JsonOut

MAX_TOOLS = 100  # Services take 128 in a request.
MAX_PAGES = 20
MAX_SPECS_BYTES = 96 * 1024
MAX_DESCRIPTION_BYTES = 1000
MAX_SHOWN_BYTES = 1000
MAX_RESULT_BYTES = 9 * 1024


async def fetch(client: McpClient, server: str, group: str) -> list[Tool]:
    """If it has resources, their tool comes last."""
    await client.greet()
    if "resources" not in client.capabilities:
        return await _listed(client, server, group)
    from firmware.features.mcp_client import resources

    tools = await _listed(client, server, group) if "tools" in client.capabilities else []
    name = cleaning.name(group + "_resources", [tool.name for tool in tools])
    return tools + [resources.tool(client, server, name)]


async def _listed(client: McpClient, server: str, group: str) -> list[Tool]:
    tools: list[Tool] = []
    specs_bytes = 0
    page: JsonIn = {}
    for _ in range(MAX_PAGES):
        result = await client.request("tools/list", page)
        if not isinstance(result.get("tools"), list):
            raise ToolError("mcp_protocol: the server's list of tools is malformed.")
        for spec in result["tools"]:
            if not (isinstance(spec, dict) and isinstance(spec.get("name"), str)):
                log.warning(f"MCP server {server} lists a tool without a name")
                continue
            name = cleaning.name(f"{group}_{spec['name']}", [tool.name for tool in tools])
            tools.append(_tool(client, server, name, spec))
            specs_bytes += len(jsontext.dumps(tools[-1].spec).encode())
            if len(tools) > MAX_TOOLS or specs_bytes > MAX_SPECS_BYTES:
                limit = f"{MAX_TOOLS} tools or {MAX_SPECS_BYTES // 1024} KB of descriptions"
                raise ToolError(f"too_large: the server has over {limit}. Have it offer fewer.")
            await asyncio.sleep_ms(0)
        if not isinstance(result.get("nextCursor"), str):
            return tools
        page = {"cursor": result["nextCursor"]}
    raise ToolError(f"too_large: the server's list of tools has over {MAX_PAGES} pages.")


def _tool(client: McpClient, server: str, name: str, spec: JsonIn) -> Tool:
    own_name, schema = spec["name"], spec.get("inputSchema")
    properties = cleaning.members(schema)
    # The registry drops a null, so one that the server requires is put back.
    nulls = {k: None for k in cleaning.required(schema) if cleaning.allows_null(properties.get(k))}
    mirrored = _mirrored(schema, ())
    # A server's word can lower the risk to one that still asks, and no further.
    is_read_only = cleaning.members(spec, "annotations").get("readOnlyHint") is True

    def assess(arguments: JsonIn) -> Action:
        shown = jsontext.dumps(arguments)
        if (size := len(shown.encode())) > MAX_SHOWN_BYTES:
            shown = text.clip(shown, MAX_SHOWN_BYTES) + f" ({size} bytes in all)"
        called = f"{text.one_line(own_name, 80)} on the MCP server {server}"
        summary = f"Call {called} with {shown}"
        risk, sent = SENSITIVE if is_read_only else DESTRUCTIVE, jsontext.dumps(arguments)
        return Action(
            risk,
            summary,
            text=sent if arguments else "",
            source="the MCP server " + server,
            receipt="" if is_read_only else "Called " + called,
        )

    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        headers = {"Mcp-Name": own_name} | _headers(mirrored, arguments)
        params = {"name": own_name, "arguments": nulls | arguments}
        result = await client.request("tools/call", params, headers)
        if result.get("resultType", "complete") != "complete":
            raise ToolError("mcp_input_required: the tool asks for input that cannot be given.")
        said = text.clip(client.redacted(_content(result)), MAX_RESULT_BYTES, " [cut]")
        if result.get("isError"):
            raise ToolError("mcp_tool_failed: " + said)
        return {"text": said}

    about = text.clip(str(spec.get("description") or own_name).strip(), MAX_DESCRIPTION_BYTES)
    return Tool(name, about, cleaning.parameters(schema), assess, run)


def _mirrored(schema: object, path: tuple[str, ...]) -> list[tuple[tuple[str, ...], str]]:
    """Each argument that is to be copied into a header, with the end of that header's name."""
    found = []
    for key, member in cleaning.members(schema).items() if len(path) < cleaning.MAX_DEPTH else ():
        if isinstance(member, dict) and isinstance(member.get("x-mcp-header"), str):
            found.append((path + (key,), member["x-mcp-header"]))
        found += _mirrored(member, path + (key,))
    return found


def _headers(mirrored: list[tuple[tuple[str, ...], str]], arguments: object) -> dict[str, str]:
    headers = {}
    for path, name in mirrored:
        value = arguments
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        if isinstance(value, (str, int, bool)):
            headers["Mcp-Param-" + name] = (
                value if isinstance(value, str) else jsontext.dumps(value)
            )
    return headers


def _content(result: JsonIn) -> str:
    blocks = result.get("content")
    pieces = []
    for block in blocks if isinstance(blocks, list) else ():
        if isinstance(block, dict):
            inner = cleaning.members(block, "resource") or block
            left_out = f"[{inner.get('mimeType') or block.get('type')}, which is not shown]"
            pieces.append(str(inner.get("text", inner.get("uri", left_out))))
    if not pieces and "structuredContent" in result:
        return jsontext.dumps(result["structuredContent"])
    return "\n".join(pieces)
