"""The MCP server: Streamable HTTP, in the 2026-07-28 form and in the earlier ones."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from channels.channel import Channel
    from channels.link import Link
    from firmware.parts import Parts


def attach(parts: Parts) -> None:
    from channels.kind import Kind

    def create(link: Link) -> Channel:
        from firmware.features.mcp_server.calls import ClientCalls
        from firmware.features.mcp_server.channel import McpServer

        calls = ClientCalls(link, parts.registry, parts.conversations, parts.dispatcher.chats)
        return McpServer(link, parts.lan, calls)

    summary = "Let a desktop agent use these tools."
    kind = Kind("mcp", "MCP server", summary, lan_path="/mcp", pair_page=__name__ + ".pages.token")
    parts.channels.add_kind(kind, create)
