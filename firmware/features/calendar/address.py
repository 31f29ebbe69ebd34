"""Where a calendar comes from: an address with its login, or a file. No error here quotes it."""

from typing import TYPE_CHECKING, TypedDict

from system import card_paths
from system.card import AGENT, ROOT
from system.errors import Failure
from system.net import parse_url
from system.net.url import unescaped
from system.stored import SYSTEM

if TYPE_CHECKING:

    class Access(TypedDict):
        url: str  # Or a file's path.
        user: str
        password: str


MAX_CHARS = 1000
MAX_LOGIN_CHARS = 200
_SCHEMES = ("http", "https", "webcal", "webcals")


def checked(given: str, user: str = "", password: str = "") -> Access:
    """A login within the address moves out of it."""
    given = given.strip().strip("<>\"'")
    if len(given) > MAX_CHARS or max(len(user), len(password)) > MAX_LOGIN_CHARS:
        raise _bad(f"An address has at most {MAX_CHARS} characters, and a login {MAX_LOGIN_CHARS}.")
    scheme, mark, rest = given.partition("://")
    if not mark or scheme.lower() == "file":
        return {"url": _path(rest or given), "user": "", "password": ""}
    if scheme.lower() not in _SCHEMES:
        raise _bad("An address starts with https://, webcal:// or http://.")
    authority, slash, path = rest.partition("/")
    login, _, authority = authority.rpartition("@")
    if login and not user:
        user, _, password = (unescaped(each) for each in login.partition(":"))
    url = f"{scheme.lower()}://{authority}{slash}{path}"
    parsed = parse_url(over_http(url))
    if password and parsed.scheme == "http" and not parsed.is_local:
        raise _bad("The password would cross the internet unencrypted. Use https://.")
    return {"url": url, "user": user.strip(), "password": password}


def is_file(url: str) -> bool:
    return url.startswith("/")


def over_http(url: str) -> str:
    return "https" + url[url.find(":") :] if url.startswith("webcal") else url


def origin(url: str) -> str:
    """As much of it as may be shown: its host, or a file's path."""
    return url if is_file(url) else parse_url(over_http(url)).authority


def _path(given: str) -> str:
    names_host = "/" in given and "." in given.partition("/")[0]
    if names_host or not given.lower().endswith(".ics"):
        raise _bad("Give an address that starts with https:// or webcal://, or an .ics file.")
    root = "/flash" if given.startswith("/flash/") else ROOT if given.startswith("/") else AGENT
    path = card_paths.resolve(root, given)
    if path.startswith(SYSTEM + "/"):
        raise _bad("That folder is the device's own.")
    return path


def _bad(sentence: str) -> Failure:
    return Failure("bad_address", sentence)
