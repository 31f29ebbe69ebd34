"""Adding, testing and removing the MCP servers whose tools the agent may use."""

from typing import TYPE_CHECKING

from system.errors import Failure

if TYPE_CHECKING:
    from channels.serial.line import SerialLine
    from firmware.features.mcp_client.servers import Servers
    from system.shapes import JsonOut
    from tools_registry.request import Request


def attach(line: SerialLine, servers: Servers) -> None:
    async def handle(request: Request) -> JsonOut:
        op = request.choice("op", ("list", "add", "remove", "test"), "list")
        reply = {"type": "mcp_server", "ok": True}
        try:
            if op == "add":
                name, url = request.text("name"), request.text("url")
                token, summary = request.text("token", ""), request.text("summary", "")
                reply["name"] = servers.add(name, url, token, summary)
            elif op == "remove":
                servers.remove(request.text("name"))
            elif op == "test":
                return reply | await servers.test(request.text("name"))
        except Failure as error:
            raise Failure("test_failed" if op == "test" else "bad_value", str(error))
        return reply | {"servers": servers.all()}

    line.handle("mcp_server", handle, slow=True)
