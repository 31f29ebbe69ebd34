"""The speech services' settings. Keys go in and never come out."""

from typing import TYPE_CHECKING

from agent.caller import CABLE
from firmware.features.voice.service import DIRECTIONS
from tools_registry.commands import Command

if TYPE_CHECKING:
    from system.settings import Settings
    from system.shapes import JsonOut
    from tools_registry.request import Request


def speech_commands(settings: Settings) -> list[Command]:
    async def speech_config(request: Request) -> JsonOut:
        changes: dict[str, str] = {}
        for direction in DIRECTIONS:
            if request.has(direction.name):
                changes |= direction.changes(settings, request.record(direction.name))
        settings.update(changes)
        reply: dict[str, object] = {"type": "speech_config", "ok": True}
        for direction in DIRECTIONS:
            shown = direction.values(settings)
            shown["base_url"] = shown["base_url"].partition("?")[0]  # A query may hold a key.
            has_key = bool(shown.pop("api_key"))
            reply[direction.name] = dict(shown, has_key=has_key)
        return reply

    return [Command("speech_config", CABLE, speech_config)]
