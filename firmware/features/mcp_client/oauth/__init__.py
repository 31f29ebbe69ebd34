"""Signing in to a server, as MCP's authorization specification has it."""
