"""The web: reading pages and feeds, calling APIs, and searching."""

from typing import TYPE_CHECKING

from firmware.features.web import declared as declared

if TYPE_CHECKING:
    from firmware.parts import Parts
    from tools_registry.commands import Command
    from tools_registry.tool import Group


def attach(parts: Parts) -> None:
    from ui import frames

    def group() -> Group:
        from firmware.features.web import tools

        return tools.group(parts.http, parts.secrets, parts.settings)

    def commands() -> list[Command]:
        from firmware.features.web.commands import search_commands

        return search_commands(parts.settings)

    parts.registry.add_group_when_needed("web", group)
    parts.commands.add_later(commands)
    parts.lan.add_form(__name__ + ".forms")
    parts.shell.add_section(frames.AI_SERVICES, __name__ + ".pages.services_section")
