"""The MCP server: Streamable HTTP, in the 2026-07-28 form and in the earlier ones."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from firmware.parts import Parts


def attach(parts: Parts) -> None:
    pass
