"""The settings in a backup: all that are no secret, and what a restore makes of them."""

from typing import TYPE_CHECKING

from agent.providers.roster import Roster
from system import keys
from system.net import NetError, parse_url
from system.setting import SettingError

if TYPE_CHECKING:
    from agent.providers.roster import Entry
    from system.setting import Server
    from system.settings import Settings
    from system.shapes import JsonIn, JsonOut


def values(settings: Settings) -> JsonOut:
    found = dict(settings.public())
    for server in settings.servers:
        found.update({each.key: settings[each] for each in server.details})
        found[server.address.key] = _without_query(settings[server.address])
    found[keys.LLM_FALLBACK.key] = settings[keys.LLM_FALLBACK]
    found[keys.LLM_OTHERS.key] = [
        each | {"base_url": _without_query(each["base_url"])} for each in settings[keys.LLM_OTHERS]
    ]
    return found


def withheld(settings: Settings) -> list[str]:
    """The titles of the secrets that are set."""
    titles = ["Wi-Fi"] if settings[keys.WIFI_SSID] else []
    for server in settings.servers:
        if settings[server.key]:
            titles.append(_key_title(server.title))
        if "?" in settings[server.address]:
            titles.append(f"What follows “?” in the address of {server.title}")
    for entry in _others(Roster(settings)):
        if entry.key:
            titles.append(_key_title(entry.name))
        if "?" in entry.address:
            titles.append(f"What follows “?” in the address of {entry.name}")
    return titles


def erased(settings: Settings, changes: JsonOut) -> list[str]:
    """The titles of the keys that storing `changes` would lose."""
    before, after = Roster(settings), Roster(settings, changes)
    kept = [each.key for each in after.entries] + [changes.get(keys.LLM_API_KEY.key)]
    titles = [
        _key_title(server.title)
        for server in settings.servers
        if settings[server.key] and server.key.key in changes
        if server is not keys.LLM or settings[server.key] not in kept
    ]
    return titles + [_key_title(e.name) for e in _others(before) if e.key and e.key not in kept]


def changes(settings: Settings, given: JsonIn) -> tuple[JsonOut, list[str]]:
    """What to store, in one write, and the keys of `given` that this firmware does not take."""
    allowed = values(settings)
    taken: dict[str, object] = {}
    for key in given:
        try:
            if key in allowed:
                taken[key] = settings.named(key).checked(given[key])
        except SettingError:
            pass
    refused = sorted(str(key) for key in given if key not in taken)
    for server in settings.servers:
        group = (server.address,) + server.details
        wanted = {each.key: taken.pop(each.key, each.default) for each in group}
        # A backup that names no server leaves the device its own.
        if server.address.key not in refused and any(wanted.values()):
            taken.update(_for_server(settings, server, wanted))
    if not taken.get(keys.LLM_OTHERS.key):
        taken.pop(keys.LLM_OTHERS.key, None)
        taken.pop(keys.LLM_FALLBACK.key, None)
    taken.update(_for_models(settings, taken))
    return taken, refused


def _for_models(settings: Settings, taken: JsonOut) -> JsonOut:
    """Each model gets the key, and any query, that the device has for its address."""
    own, restored = Roster(settings), Roster(settings, taken)
    if not (_others(own) or _others(restored)):
        return {}
    for entry in restored.entries:
        entry.key = own.key_for(entry.address, entry.model)
        for known in own.entries:
            if (known.name, _without_query(known.address)) == (entry.name, entry.address):
                entry.fields["base_url"] = known.fields["base_url"]
    return restored.changes()


def _others(roster: Roster) -> list[Entry]:
    return [each for each in roster.entries if each is not roster.in_use]


def _key_title(of: str) -> str:
    return "The API key of " + of


def _for_server(settings: Settings, server: Server, wanted: dict[str, object]) -> JsonOut:
    """The device keeps its key only if that would still go to the same server."""
    old, new = settings[server.address], str(wanted[server.address.key])
    if new == _without_query(old):
        wanted[server.address.key] = old
    if old or new:
        is_same = bool(_origin(old)) and _origin(old) == _origin(new)
    else:  # A provider's name may stand for its address.
        is_same = all(settings[each] == wanted[each.key] for each in server.details)
    return wanted if is_same else wanted | {server.key.key: ""}


def _without_query(address: str) -> str:
    return address.partition("?")[0]  # A query may hold a key.


def _origin(address: str) -> str:
    try:
        return parse_url(address).origin
    except NetError:
        return ""
