"""The tool that reads a web page."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from firmware.parts import Parts


def attach(parts: Parts) -> None:
    from firmware.features.web_fetch import tools

    parts.registry.add_group(tools.group(parts.http, parts.secrets))
