"""The tools of the owner's MCP servers."""

from typing import TYPE_CHECKING

from firmware.features.mcp_client import commands as mcp_servers
from firmware.features.mcp_client.servers import Servers
from ui import frames, icons

if TYPE_CHECKING:
    from firmware.parts import Parts


def attach(parts: Parts) -> None:
    servers = parts.mcp_servers = Servers(parts.http, parts.registry, parts.grants, parts.events)
    parts.hooks.add(servers)
    mcp_servers.attach(parts.serial, servers)
    parts.shell.add_row(frames.AGENT, icons.TOOL, "Tool servers", __name__ + ".pages.servers")
