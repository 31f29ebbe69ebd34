"""The tools of the owner's MCP servers."""

from typing import TYPE_CHECKING

from firmware.features.mcp_client import declared as declared

if TYPE_CHECKING:
    from firmware.features.mcp_client.servers import Servers
    from firmware.parts import Parts
    from tools_registry.commands import Command


def attach(parts: Parts) -> Servers:
    from firmware.features.mcp_client.servers import Servers
    from ui import frames, icons

    def commands() -> list[Command]:
        from firmware.features.mcp_client.commands import server_commands

        return server_commands(servers)

    servers = Servers(parts.http, parts.lan, parts.registry, parts.grants, parts.events)
    parts.hooks.add(servers)
    parts.commands.add_later(commands)
    parts.lan.add_tab("servers", __name__ + ".web")
    parts.shell.add_row(frames.AGENT, icons.TOOL, "Tool servers", __name__ + ".pages.servers")
    return servers
