"""The MCP server, through the official SDK's client."""

import asyncio
import base64
import io
import json
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client
from PIL import Image

from tests.harness.device import TIMEOUT_S
from tests.harness.lan import Lan

DELETE = {"action": "delete", "name": "shopping"}
META = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
}


@pytest.fixture
def mcp(device):
    return Lan(device, "mcp")


def with_client(mcp, use, **options):
    async def run():
        headers = {"Authorization": "Bearer " + mcp.token}
        async with httpx2.AsyncClient(
            headers=headers, timeout=TIMEOUT_S, trust_env=False, verify=mcp.tls
        ) as http:
            transport = streamable_http_client(mcp.url + "/mcp", http_client=http)
            async with Client(transport, **options) as client:
                return await use(client)

    return asyncio.run(run())


@pytest.mark.parametrize(("mode", "version"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
def test_the_official_client_lists_and_calls_tools(device, mcp, mode, version):
    async def use(client):
        assert client.protocol_version == version
        names = {tool.name for tool in (await client.list_tools()).tools}
        assert {"get_status", "notes", "web_fetch", "i2c"} <= names and "load_tools" not in names
        await client.call_tool("notes", {"action": "append", "name": "list", "text": "面粉 🥞"})
        read = await client.call_tool("notes", {"action": "read", "name": "list"})
        assert "面粉 🥞" in read.structured_content["text"]
        failed = await client.call_tool("notes", {"action": "burn"})
        assert failed.is_error and failed.content[0].text.startswith("bad_arguments")
        with pytest.raises(MCPError, match="Unknown tool"):
            await client.call_tool("nothing", {})

    with_client(mcp, use, mode=mode)


def test_a_risky_call_waits_for_a_tap_on_the_device(device, mcp, screen):
    device.tool("notes", action="append", name="shopping", text="eggs")

    def delete():
        return with_client(
            mcp, lambda client: client.call_tool("notes", DELETE | {"confirm": True})
        )

    with ThreadPoolExecutor() as pool:
        denied = pool.submit(delete)
        screen.tap("Your approval is needed")
        screen.tap("Deny")
        assert denied.result().content[0].text.startswith("denied")
        allowed = pool.submit(delete)
        screen.tap("Allow once")
        assert not allowed.result().is_error
    decisions = [(e["decision"], e["by"]) for e in device.request("audit", max=2)["entries"]]
    assert decisions == [("once", "person"), ("deny", "person")]


def test_a_photo_comes_back_as_an_image_and_the_screen_says_so(device, mcp, screen):
    device.request("settings", set={"autonomy": "full"})
    image = with_client(mcp, lambda client: client.call_tool("camera_capture", {})).content[1]
    assert Image.open(io.BytesIO(base64.b64decode(image.data))).convert("L").size == (720, 1280)
    screen.wait_for_text("The request came through MCP server")


def test_hanging_up_withdraws_the_approval(device, mcp):
    params = {"name": "notes", "arguments": DELETE}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
    head = f"POST /mcp HTTP/1.1\r\nAuthorization: Bearer {mcp.token}\r\nContent-Length: {len(body)}"
    with mcp.connect() as client:
        client.sendall(f"{head}\r\n\r\n{body}".encode())
        device.wait_for(lambda: "approval" in device.request("chat_state"))
    device.wait_for(lambda: "approval" not in device.request("chat_state"))
    assert device.request("audit")["entries"][0]["by"] == "cancel"


def test_the_token_the_origin_and_the_protocol_are_checked(device, mcp):
    listing = {"jsonrpc": "2.0", "id": 1, "method": "tools/list", "params": {"_meta": META}}
    good = {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/list"}

    def refusal(body=listing, **headers):
        reply = mcp.request("POST", "/mcp", body, headers=good | headers)
        return reply.status, reply.json.get("err") or reply.json["error"]["code"]

    assert refusal(Authorization="") == refusal(Authorization="Bearer 00") == (401, "not_paired")
    assert refusal(Origin="http://other.example") == (403, "foreign_origin")
    assert refusal(**{"Mcp-Method": "ping"}) == (400, -32020)
    assert refusal(listing | {"params": {}}) == (400, -32602)
    assert refusal(listing | {"params": {}}, **{"MCP-Protocol-Version": "1"}) == (400, -32022)
    assert refusal(listing | {"method": "ping"}, **{"Mcp-Method": "ping"}) == (404, -32601)
    assert refusal(b"{") == (400, -32700)
    assert refusal([listing]) == refusal(listing | {"id": []}) == (400, -32600)
    assert mcp.request("GET", "/mcp").status == mcp.request("DELETE", "/mcp").status == 405
    assert mcp.request("GET", "/").status == 404
