"""The camera's tools, and its probe."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from firmware.parts import Parts


def attach(parts: Parts) -> None:
    from firmware.features.camera import commands, tools

    parts.registry.add_group(tools.group(parts.camera))
    parts.commands.add(commands.camera_commands(parts.camera))
