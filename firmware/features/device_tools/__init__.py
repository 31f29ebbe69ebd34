"""The tools for the device's own state and settings."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from firmware.parts import Parts
    from tools_registry.tool import Group


def attach(parts: Parts) -> None:
    from firmware.features.device_tools import status

    def group() -> Group:
        from firmware.features.device_tools import settings

        return settings.group(parts.settings)

    parts.registry.add_core(status.tool(parts.board.name, parts.clock, parts.wifi))
    parts.registry.add_group_when_needed("settings", group)
