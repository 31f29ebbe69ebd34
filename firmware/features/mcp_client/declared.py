"""What the MCP client declares, which safe mode reads too."""

from system.sealed import Sealed
from system.stored import SYSTEM

_SECRETS = ["servers/*/token", "servers/*/url"]  # An address can hold a token too.
SERVERS = Sealed(SYSTEM + "/mcp.json", 1, _SECRETS, "Tool servers", was_plain=True)
ACCOUNTS = Sealed(SYSTEM + "/mcp_accounts.json", 1, ["servers/*"], "Tool servers")
