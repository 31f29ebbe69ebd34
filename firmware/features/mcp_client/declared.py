"""What the MCP client declares, which safe mode reads too."""

from system.stored import SYSTEM, Stored

SERVERS = Stored(SYSTEM + "/mcp.json", version=1, title="Tool servers")
