"""The search services, and the rules for changing which one is used."""

from typing import TYPE_CHECKING

from firmware.features.web.declared import API_KEY, BASE_URL, PROVIDER
from system.net import parse_url
from system.setting import SettingError

if TYPE_CHECKING:
    from system.settings import Settings
    from system.shapes import JsonOut

# Each one's title and its own address. The one that has none is the owner's, and takes no key.
PROVIDERS = {
    "brave": ("Brave Search", "https://api.search.brave.com"),
    "tavily": ("Tavily", "https://api.tavily.com"),
    "searxng": ("SearXNG", ""),
}


def is_ready(settings: Settings) -> bool:
    """A restored backup names the service without its key."""
    name = settings[PROVIDER]
    return bool(name and settings[API_KEY if PROVIDERS[name][1] else BASE_URL])


def changes(settings: Settings, given: JsonOut) -> JsonOut:
    """All that must be stored with these settings. A key never follows to another server."""
    wanted = {key: settings.named(key).checked(value) for key, value in given.items()}
    name = wanted.get(PROVIDER.key, settings[PROVIDER])
    if not name:
        if wanted.get(API_KEY.key) or wanted.get(BASE_URL.key):
            raise SettingError("Name the search service too: brave, tavily or searxng.")
        return wanted | {BASE_URL.key: "", API_KEY.key: ""}
    title, own = PROVIDERS[name]
    is_same = name == settings[PROVIDER]
    old = settings[BASE_URL] if is_same else ""
    address = wanted.get(BASE_URL.key, old).partition("?")[0]
    if not (address or own):
        raise SettingError(f"{title} needs the address of your server.", field=BASE_URL.key)
    is_same = (
        is_same and parse_url(address or own).origin == parse_url(old or own or address).origin
    )
    key = wanted.get(API_KEY.key, settings[API_KEY] if is_same else "") if own else ""
    if own and not key:
        raise SettingError(f"{title} needs its API key.", field=API_KEY.key)
    return wanted | {BASE_URL.key: address, API_KEY.key: key}
