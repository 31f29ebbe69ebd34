"""The Wi-Fi networks that the device remembers, the one that it used last first."""

from typing import TYPE_CHECKING

from system import keys

if TYPE_CHECKING:
    from system.settings import Settings

    Login = tuple[str, str]  # A network's name and its password.


def known(settings: Settings) -> list[Login]:
    first = settings[keys.WIFI_SSID], settings[keys.WIFI_PASSWORD]
    others = [(ssid, password) for ssid, password in settings[keys.WIFI_OTHERS]]
    return [first] + others if first[0] else others


def password_of(settings: Settings, ssid: str) -> str | None:
    return next((password for name, password in known(settings) if name == ssid), None)


def put_first(settings: Settings, login: Login, has_worked: bool) -> None:
    """Another password for the same network stays, until this one has worked."""
    rest = [each for each in known(settings) if each != login]
    _store(settings, [login] + [each for each in rest if not (has_worked and each[0] == login[0])])


def forget(settings: Settings, ssid: str | None) -> None:
    """With None, all of them."""
    _store(settings, [each for each in known(settings) if ssid not in (None, each[0])])


def _store(settings: Settings, logins: list[Login]) -> None:
    ssid, password = logins[0] if logins else ("", "")
    others = [list(each) for each in logins[1 : keys.MAX_NETWORKS]]
    settings.update({"wifi_ssid": ssid, "wifi_password": password, "wifi_others": others})
