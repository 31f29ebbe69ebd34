"""The tools for the external ports. No pin is touched until one of them runs."""

from typing import TYPE_CHECKING

from firmware.features.buses import tools as buses

if TYPE_CHECKING:
    from firmware.parts import Parts


def attach(parts: Parts) -> None:
    parts.registry.add_group(buses.group(parts.board.devices))
