"""The commands on Wi-Fi, the model and the other settings. Secrets go in and never come out."""

from typing import TYPE_CHECKING

from agent.caller import CABLE, OWNER
from agent.providers.profiles import PRESETS, profile_for
from agent.providers.roster import Roster
from firmware.commands.models import models_command, preset_in
from system import keys
from system.errors import Failure
from system.net import NetError, parse_url
from system.version import VERSION
from tools_registry.commands import Command
from tools_registry.request import Request

if TYPE_CHECKING:
    from agent.providers.model import Model
    from system.settings import Settings
    from system.shapes import JsonOut
    from system.wifi import Wifi

_OF_SERVICE = ("api_key", "model", "provider")


def provisioning_commands(
    settings: Settings, wifi: Wifi, model: Model, board: str
) -> list[Command]:
    async def overview(request: Request) -> JsonOut:
        return {
            "version": VERSION,
            "board": board,
            "model": model.service().model if model.is_configured else "",
            "network": wifi.ssid,
            "autonomy": settings[keys.AUTONOMY],
            "timezone": settings[keys.TIMEZONE],
        }

    async def wifi_config(request: Request) -> JsonOut:
        if ssid := request.text("ssid"):
            wifi.store(ssid, request.text("pass", ""))
        else:
            wifi.forget(None)
        return {"type": "wifi_ack", "ok": True}

    async def wifi_status(request: Request) -> JsonOut:
        names = "state", "ssid", "ip", "rssi", "reason", "refusal"
        return {name: getattr(wifi, name) for name in names} | {"type": "wifi"}

    async def llm_config(request: Request) -> JsonOut:
        settings.update(model_settings(request, settings))
        return {"type": "llm_config_ack", "ok": True}

    async def llm_set(request: Request) -> JsonOut:
        """One field, for a terminal, where they come one by one in any order."""
        field, value = request.choice("field", ("base_url",) + _OF_SERVICE), request.text("value")
        if field != "base_url":
            settings.set("llm_" + field, value)
            return {}
        # What was set before the first address was meant for it.
        early = () if settings[keys.LLM_BASE_URL] else _OF_SERVICE
        given = {name: settings.get("llm_" + name) for name in early} | {field: value}
        return await llm_config(Request(request.caller, given))

    async def llm_config_get(request: Request) -> JsonOut:
        base_url = settings[keys.LLM_BASE_URL]
        profile = profile_for(base_url, settings[keys.LLM_PROVIDER])
        return {
            "type": "llm_config_status",
            "base_url": (base_url or profile.base_url).partition("?")[0],  # A query may hold a key.
            "model": settings[keys.LLM_MODEL] or profile.model,
            "provider": profile.name,
            "context_tokens": settings[keys.LLM_CONTEXT_TOKENS] or profile.context_tokens,
            "has_key": bool(settings[keys.LLM_API_KEY]),
            "configured": model.is_configured,
            "standalone": int(settings[keys.STANDALONE]),
        }

    async def owner_settings(request: Request) -> JsonOut:
        changes = request.record("set", "an object of settings and their values")
        if any(settings.named(key).is_private for key in changes):
            raise Failure(
                "bad_request", "Use llm_config, llm_models, speech_config or wifi_config."
            )
        settings.update(changes)
        return {"type": "settings", "values": settings.public()}

    return [
        Command("overview", OWNER, overview, is_passive=True),
        Command("llm_set", CABLE, llm_set),
        Command("wifi_config", CABLE, wifi_config),
        Command("wifi_status", CABLE, wifi_status, is_passive=True),
        Command("llm_config", CABLE, llm_config),
        Command("llm_config_get", CABLE, llm_config_get, is_passive=True),
        models_command(settings),
        Command("settings", CABLE, owner_settings),
    ]


def model_settings(request: Request, settings: Settings) -> dict[str, object]:
    """What is left out stays as it is, unless the service changes: a key is for one service."""
    values: dict[str, object] = {}
    preset = preset_in(request)
    stored_url = settings[keys.LLM_BASE_URL]
    stored = profile_for(stored_url, settings[keys.LLM_PROVIDER])
    stored_url = stored_url or stored.base_url
    default_url = preset.base_url if preset and preset is not stored else stored_url
    if not (default_url or preset):
        default_url = PRESETS[0].base_url
    base_url = request.text("base_url", "") or default_url
    if _origin(base_url) != (_origin(stored_url) if stored_url else None):
        values = {"llm_model": "", "llm_provider": "", "llm_context_tokens": 0}
        values["llm_api_key"] = Roster(settings).key_for(base_url, request.text("model", ""))
    values["llm_base_url"] = base_url
    for name in ("model", "api_key", "provider", "context_tokens"):
        if request.has(name):
            values["llm_" + name] = request.fields[name]
    if request.has("standalone"):
        values["standalone"] = request.flag("standalone")
    return values


def _origin(base_url: str) -> str:
    try:
        return parse_url(base_url).origin
    except NetError as error:
        raise Failure("bad_value", "base_url cannot be used. " + error.message)
