"""The command on the owner's models. Keys go in and never come out."""

from typing import TYPE_CHECKING

from agent.caller import CABLE
from agent.providers.profiles import PRESETS, profile_named
from agent.providers.roster import Roster, entry_from
from system.errors import Failure
from tools_registry.commands import Command

if TYPE_CHECKING:
    from agent.providers.profiles import Profile
    from agent.providers.roster import Entry
    from system.settings import Settings
    from system.shapes import JsonOut
    from tools_registry.request import Request


def models_command(settings: Settings) -> Command:
    async def run(request: Request) -> JsonOut:
        op = request.choice("op", ("list", "add", "use", "fallback", "remove"))
        roster = Roster(settings)
        reply: dict[str, object] = {"type": "llm_models", "ok": True}
        if op == "add":
            preset_in(request)
            entry = add(roster, request.fields)
            reply["name"] = entry.name
            if request.flag("fallback", False):
                roster.fallback = entry
        elif op == "use":
            roster.use(roster.named(request.text("name")))
        elif op == "fallback":
            name = request.text("name")
            roster.fallback = roster.named(name) if name else None
        elif op == "remove":
            roster.remove(roster.named(request.text("name")))
        if op != "list":
            settings.update(roster.changes())
        return reply | {"models": [_describe(roster, each) for each in roster.entries]}

    return Command("llm_models", CABLE, run)


def add(roster: Roster, given: JsonOut) -> Entry:
    """Without `api_key`, it gets the key that is saved for its address."""
    entry = entry_from(given)
    if "api_key" not in given:
        entry.key = roster.key_for(entry.address, entry.model)
    roster.put(entry)
    return entry


def preset_in(request: Request) -> Profile | None:
    provider = request.text("provider", "")
    preset = profile_named(provider)
    if provider and not preset:
        names = ", ".join(profile.name for profile in PRESETS)
        raise Failure("bad_value", f"provider must be one of {names} or generic.")
    return preset


def _describe(roster: Roster, entry: Entry) -> JsonOut:
    return {
        "name": entry.name,
        "base_url": entry.address.partition("?")[0],  # A query may hold a key.
        "model": entry.model,
        "provider": entry.profile.name,
        "context_tokens": entry.fields["context_tokens"] or entry.profile.context_tokens,
        "has_key": bool(entry.key),
        "in_use": entry is roster.in_use,
        "fallback": entry is roster.fallback,
    }
