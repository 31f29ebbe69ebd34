"""The speech services' settings. Keys go in and never come out."""

from typing import TYPE_CHECKING, Any

from firmware.features.voice.service import DIRECTIONS
from system.errors import Failure

if TYPE_CHECKING:
    from channels.serial.line import SerialLine
    from system.settings import Settings
    from system.shapes import JsonOut
    from tools_registry.request import Request


def attach(line: SerialLine, settings: Settings) -> None:
    async def speech_config(request: Request) -> JsonOut:
        changes: dict[str, Any] = {}
        for direction in DIRECTIONS:
            if request.has(direction.name):
                given = request.fields[direction.name]
                if not isinstance(given, dict):
                    raise Failure("bad_request", f"{direction.name} must be an object.")
                changes |= direction.changes(settings, given)
        settings.update(changes)
        reply: dict[str, Any] = {"type": "speech_config", "ok": True}
        for direction in DIRECTIONS:
            shown: dict[str, Any] = direction.values(settings)
            shown["has_key"] = bool(shown.pop("api_key"))
            shown["base_url"] = shown["base_url"].partition("?")[0]  # A query may hold a key.
            reply[direction.name] = shown
        return reply

    line.handle("speech_config", speech_config)
