"""The agent's folder on the SD card, and the card's page in Settings."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from firmware.parts import Parts
    from system.shares import Shareable
    from tools_registry.tool import Group


def attach(parts: Parts) -> None:
    from ui import frames, icons

    def group() -> Group:
        from firmware.features.card import tools

        return tools.group(parts.card, parts.shares)

    def shareable() -> list[Shareable]:
        from firmware.features.card import tools

        return tools.shareable(parts.card)

    parts.registry.add_group_when_needed("card", group)
    parts.shares.listers.append(shareable)
    parts.shell.add_row(
        frames.DEVICE, icons.CARD, "SD card", __name__ + ".pages.sd_card", has_summary=False
    )
