"""Notes: lists and text that the user wants kept."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from firmware.parts import Parts


def attach(parts: Parts) -> None:
    from firmware.features.notes import tools
    from memory.notes import Notes

    notes = Notes()
    parts.registry.add_core(tools.tool(notes, parts.shares))
    parts.shares.listers.append(lambda: tools.shareable(notes))
