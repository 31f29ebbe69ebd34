"""The camera's tools, and its probe."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from firmware.parts import Parts
    from tools_registry.tool import Group


def attach(parts: Parts) -> None:
    from firmware.features.camera import commands

    def group() -> Group:
        from firmware.features.camera import tools

        return tools.group(parts.camera)

    parts.registry.add_group_when_needed("camera", group)
    parts.commands.add(commands.camera_commands(parts.camera))
