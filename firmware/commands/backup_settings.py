"""The settings in a backup: all that are no secret, and what a restore makes of them."""

from typing import TYPE_CHECKING

from system import keys
from system.net import NetError, parse_url
from system.setting import SettingError

if TYPE_CHECKING:
    from system.setting import Server
    from system.settings import Settings
    from system.shapes import JsonIn, JsonOut


def values(settings: Settings) -> JsonOut:
    found = dict(settings.public())
    for server in settings.servers:
        found.update({each.key: settings[each] for each in server.details})
        found[server.address.key] = _without_query(settings[server.address])
    return found


def withheld(settings: Settings) -> list[str]:
    """The titles of the secrets that are set."""
    titles = ["Wi-Fi"] if settings[keys.WIFI_SSID] else []
    for server in settings.servers:
        if settings[server.key]:
            titles.append(key_title(server))
        if "?" in settings[server.address]:
            titles.append(f"What follows “?” in the address of {server.title}")
    return titles


def key_title(server: Server) -> str:
    return "The API key of " + server.title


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
    return taken, refused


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
