"""The tool that reads a web page."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from firmware.parts import Parts
    from tools_registry.tool import Group


def attach(parts: Parts) -> None:

    def group() -> Group:
        from firmware.features.web_fetch import tools

        return tools.group(parts.http, parts.secrets)

    parts.registry.add_group_when_needed("web", group)
