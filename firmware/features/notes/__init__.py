"""Notes: lists and text that the user wants kept."""

from typing import TYPE_CHECKING

from firmware.features.notes import declared as declared

if TYPE_CHECKING:
    from firmware.parts import Parts
    from memory.notes import Notes
    from tools_registry.commands import Command


def attach(parts: Parts) -> Notes:
    from firmware.features.notes import tools
    from memory.notes import Notes
    from ui import frames, icons, theme

    def load_commands() -> list[Command]:
        from firmware.features.notes.commands import note_commands

        return note_commands(notes, parts.settings)

    notes = Notes()
    parts.registry.add_core(tools.tool(notes, parts.shares))
    parts.shares.listers.append(lambda: tools.shareable(notes))
    parts.commands.add_later(load_commands)
    parts.lan.add_tab("notes", __name__ + ".web")
    listing = __name__ + ".pages.listing"
    parts.shell.add_app(frames.App("notes", "Notes", icons.LIST, theme.GREEN, listing))
    parts.shell.add_section(frames.GLANCE, __name__ + ".pages.glance_section")
    return notes
