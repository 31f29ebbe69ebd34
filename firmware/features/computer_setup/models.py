"""The page's section for the owner's other models: to add one, switch, and name the fallback."""

from typing import TYPE_CHECKING

from agent.providers.roster import Roster
from channels.kind import SECRET, TEXT, URL
from firmware.commands.models import add
from system.setting import SettingError

if TYPE_CHECKING:
    from system.settings import Settings
    from system.shapes import JsonIn, JsonOut

NAME, TITLE = "models", "Another model"
_NEW = "new"  # No model's name, as each of those has an @.
_OF_NEW = (("base_url", "Address", URL), ("model", "Model", TEXT), ("api_key", "API key", SECRET))


def describe(settings: Settings) -> JsonOut:
    roster = Roster(settings)
    fields: list[JsonOut] = [
        {"name": name, "label": label, "type": type, "value": ""} for name, label, type in _OF_NEW
    ]
    kept = [each for each in roster.entries if each is not roster.in_use]
    options = [(each.name, f"{each.model} ({each.label})") for each in kept]
    options.append((_NEW, "The one entered here"))
    fallback = roster.fallback.name if roster.fallback else ""
    if roster.fallback is roster.in_use and fallback:
        options.insert(0, (fallback, "The one in use"))
    for name, label, value, blank in (
        ("use", "Switch to", "", "Do not switch"),
        ("fallback", "Fall back on", fallback, "None"),
    ):
        choice = {"name": name, "label": label, "type": "choice", "value": value}
        fields.append(dict(choice, options=[("", blank)] + options))
    return {"name": NAME, "title": TITLE, "fields": fields}


def changes(settings: Settings, pending: JsonOut, given: JsonIn) -> tuple[JsonOut, list[str]]:
    """What to store over `pending`, and the lines that tell the owner of it."""
    of_new = {name: given[name] for name, _, _ in _OF_NEW if name in given}
    choices = {name: given[name] for name in ("use", "fallback") if name in given}
    if len(of_new) + len(choices) != len(given):
        raise SettingError(f"{TITLE} has no such field.")
    roster, lines, new_name = Roster(settings, pending), [], ""
    if of_new:
        for name, label, _ in _OF_NEW:
            settings.named("llm_" + name).checked(of_new.get(name, ""), label)
        new = add(roster, of_new)
        new_name = new.name
        key = "new" if of_new.get("api_key") else "as saved" if new.key else "none"
        lines = ["Address: " + new.address.partition("?")[0], "Model: " + new.model]
        lines.append("API key: " + key)
    elif _NEW in choices.values():
        raise SettingError("Enter the other model's address and name.")
    names = {name: new_name if value == _NEW else str(value) for name, value in choices.items()}
    if names.get("use"):
        roster.use(roster.named(names["use"]))
        lines.append("Switch to: " + names["use"])
    if "fallback" in names:
        roster.fallback = roster.named(names["fallback"]) if names["fallback"] else None
        lines.append("Fall back on: " + (names["fallback"] or "none"))
    return roster.changes(), lines
