"""The tools for the device's own state and settings."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from firmware.parts import Parts


def attach(parts: Parts) -> None:
    from firmware.features.device_tools import settings, status

    parts.registry.add_core(status.tool(parts.board.name, parts.clock, parts.wifi))
    parts.registry.add_group(settings.group(parts.settings))
