"""The search service's settings. Its key goes in and never comes out."""

from typing import TYPE_CHECKING

from agent.caller import CABLE
from firmware.features.web import providers
from firmware.features.web.declared import API_KEY, BASE_URL, COUNT, PROVIDER
from tools_registry.commands import Command

if TYPE_CHECKING:
    from system.settings import Settings
    from system.shapes import JsonOut
    from tools_registry.request import Request

_FIELDS = ("provider", "base_url", "api_key", "count")


def search_commands(settings: Settings) -> list[Command]:
    async def search_config(request: Request) -> JsonOut:
        if given := {"search_" + f: request.fields[f] for f in _FIELDS if request.has(f)}:
            settings.update(providers.changes(settings, given))
        return {
            "provider": settings[PROVIDER] or "off",
            "base_url": settings[BASE_URL],
            "has_key": bool(settings[API_KEY]),
            "count": settings[COUNT],
        }

    return [Command("search_config", CABLE, search_config)]
