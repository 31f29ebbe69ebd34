"""The font pack, for the Japanese, Korean and Chinese that the image has no room for."""

from typing import TYPE_CHECKING

from firmware.features.fonts import declared as declared

if TYPE_CHECKING:
    from firmware.features.fonts.pack import FontPack
    from firmware.parts import Parts
    from tools_registry.commands import Command


def attach(parts: Parts) -> FontPack:
    from firmware.features.fonts.notice import PAGE, MissingNotice
    from firmware.features.fonts.pack import FontPack
    from ui import frames, icons

    def commands() -> list[Command]:
        from firmware.features.fonts.commands import font_commands

        return font_commands(pack)

    shell = parts.shell
    pack = FontPack(shell)
    shell.drawing.on_missing_glyph = MissingNotice(shell, pack).tell
    shell.add_row(frames.DEVICE, icons.LANGUAGES, "Fonts", PAGE, has_summary=False)
    parts.commands.add_later(commands)
    return pack
