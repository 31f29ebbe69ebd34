"""The HTTPS server on the local network, which the Web UI, MCP and set-up share."""
