"""The owner's named secrets. Each goes only to its own hosts, and never comes back."""

from typing import TYPE_CHECKING, TypedDict

from system.errors import Failure
from system.events import SETTINGS_CHANGED
from system.net import NetError, parse_url
from system.sealed import Sealed
from system.setting import SettingError
from system.stored import SYSTEM

if TYPE_CHECKING:
    from system.events import Events
    from system.net import Url

    class Secret(TypedDict, total=False):
        hosts: list[str]
        value: str  # Absent if the device's key was lost.

    class SecretFacts(TypedDict):
        name: str
        hosts: list[str]
        is_set: bool


FILE = Sealed(SYSTEM + "/secrets.json", 1, ["secrets/*/value"], "Secrets")
MAX_SECRETS = 32
MAX_HOSTS = 8
MAX_NAME_CHARS = 32
MIN_VALUE_BYTES, MAX_VALUE_BYTES = 4, 2048  # A shorter one would be scrubbed out of every answer.
_NAME_BYTES = b"abcdefghijklmnopqrstuvwxyz0123456789_-"


class Secrets:
    """The stored secrets, which are read at their first use."""

    def __init__(self, events: Events) -> None:
        self._events = events
        self._loaded: dict[str, Secret] | None = None

    @property
    def _all(self) -> dict[str, Secret]:
        if self._loaded is None:
            self._loaded = FILE.load().get("secrets", {})
        return self._loaded

    def listed(self) -> list[SecretFacts]:
        return [
            {"name": name, "hosts": self._all[name]["hosts"], "is_set": "value" in self._all[name]}
            for name in sorted(self._all)
        ]

    def set(self, name: str, value: str, hosts: list[str]) -> None:
        """It takes the place of any of that name. So hosts change only with the value in hand."""
        value = value.strip()
        if not is_name(name):
            rule = f"A name has 1 to {MAX_NAME_CHARS} letters a to z, digits, _ or -."
            raise SettingError(rule, field="name")
        if not MIN_VALUE_BYTES <= len(value.encode()) <= MAX_VALUE_BYTES or min(value) < " ":
            rule = f"A secret is one line of {MIN_VALUE_BYTES} to {MAX_VALUE_BYTES} bytes."
            raise SettingError(rule, field="value")
        if not 0 < len(hosts) <= MAX_HOSTS:
            rule = f"A secret needs 1 to {MAX_HOSTS} hosts, such as api.example.com."
            raise SettingError(rule, field="hosts")
        if name not in self._all and len(self._all) >= MAX_SECRETS:
            raise SettingError(f"There are {MAX_SECRETS} secrets already. Delete one first.")
        self._save(self._all | {name: {"value": value, "hosts": sorted(set(map(_host, hosts)))}})

    def delete(self, name: str) -> None:
        if name not in self._all:
            raise Failure("not_found", "There is no secret of that name.")
        self._save({other: each for other, each in self._all.items() if other != name})

    def value_for(self, name: str, url: Url) -> str:
        """Only for system/net/secret_request.py, which keeps it out of the answer."""
        if name not in self._all:
            names = ", ".join(sorted(self._all)) or "none"
            advice = f"There are: {names}. The owner adds one in Settings, under Secrets."
            raise Failure("no_such_secret", "There is no secret of that name.", advice)
        hosts = self._all[name]["hosts"]
        names_port = f"{url.host}:{url.port}" in hosts
        if not names_port and url.host not in hosts:
            sentence = f"The secret {name} goes only to {', '.join(hosts)}."
            raise Failure("wrong_host", sentence, "Nothing was sent.")
        if url.scheme == "http" and not url.is_local and (not names_port or url.port == 443):
            sentence = f"The secret {name} would cross the internet unencrypted."
            raise Failure("wrong_host", sentence, "Nothing was sent. Use https://.")
        if "value" not in self._all[name]:
            advice = "The owner must enter it again in Settings, under Secrets."
            raise Failure("secret_lost", f"The secret {name} was lost.", advice)
        return self._all[name]["value"]

    def known_to(self, host: str) -> dict[str, str]:
        """The values that this host may have been sent, by name."""
        return {
            name: each["value"]
            for name, each in self._all.items()
            if "value" in each and any(own.partition(":")[0] == host for own in each["hosts"])
        }

    def _save(self, secrets: dict[str, Secret]) -> None:
        FILE.save({"secrets": secrets})
        self._loaded = secrets
        self._events.emit(SETTINGS_CHANGED, {"keys": ["secrets"]})


def is_name(name: str) -> bool:
    return 0 < len(name) <= MAX_NAME_CHARS and not name.encode().lower().strip(_NAME_BYTES)


def placeholder(name: str) -> str:
    return "{{secret:" + name + "}}"


def _host(given: str) -> str:
    """As `host` or `host:port`. A whole address may be pasted."""
    place = given.split("://", 1)[-1].partition("/")[0]
    try:
        url = parse_url("http://" + place.strip())
    except NetError:
        rule = "A host is a name or an address, as api.example.com or 10.0.0.5:8123."
        raise SettingError(rule, field="hosts")
    return f"{url.host}:{url.port}" if ":" in place else url.host
