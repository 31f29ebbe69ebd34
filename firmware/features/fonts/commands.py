"""The command by which a host learns what became of the font pack that it sent."""

from typing import TYPE_CHECKING

from agent.caller import OWNER
from tools_registry.commands import Command

if TYPE_CHECKING:
    from firmware.features.fonts.pack import FontPack
    from system.shapes import JsonOut
    from tools_registry.request import Request


def font_commands(pack: FontPack) -> list[Command]:
    async def font_pack(request: Request) -> JsonOut:
        await pack.settled()
        return {"type": "font_pack", "state": pack.state, "problem": pack.problem}

    return [Command("font_pack", OWNER, font_pack, is_passive=True)]
