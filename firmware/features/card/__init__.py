"""The agent's folder on the SD card, and the card's page in Settings."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from firmware.parts import Parts


def attach(parts: Parts) -> None:
    from firmware.features.card import tools
    from ui import frames, icons

    parts.registry.add_group(tools.group(parts.card, parts.shares))
    parts.shares.listers.append(lambda: tools.shareable(parts.card))
    parts.shell.add_row(frames.DEVICE, icons.CARD, "SD card", __name__ + ".pages.sd_card")
