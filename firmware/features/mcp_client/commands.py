"""Adding, testing, signing in to and removing the MCP servers."""

from typing import TYPE_CHECKING

from agent.caller import OWNER
from tools_registry.commands import Command

if TYPE_CHECKING:
    from firmware.features.mcp_client.servers import Servers
    from system.shapes import JsonOut
    from tools_registry.request import Request


def server_commands(servers: Servers) -> list[Command]:
    async def run(request: Request) -> JsonOut:
        op = request.choice("op", ("list", "add", "remove", "test", "sign_in", "sign_out"), "list")
        reply: dict[str, object] = {"type": "mcp_server", "ok": True}
        if op == "add":
            name, url = request.text("name"), request.text("url")
            token, summary = request.text("token", ""), request.text("summary", "")
            reply["name"] = servers.add(name, url, token, summary)
        elif op == "remove":
            servers.remove(request.text("name"))
        elif op == "test":
            protocol, tools, has_resources = await servers.test(request.text("name"))
            return reply | {"protocol": protocol, "tools": tools, "resources": has_resources}
        elif op == "sign_in":
            client = request.text("client_id", ""), request.text("client_secret", "")
            return reply | {"url": (await servers.sign_in(request.text("name"), *client)).page}
        elif op == "sign_out":
            servers.sign_out(request.text("name"))
        return reply | {"servers": servers.all()}

    return [Command("mcp_server", OWNER, run, is_slow=True)]
