"""From a server's address to where one signs in to it: RFC 9728, then RFC 8414 or OpenID."""

from typing import TYPE_CHECKING

from firmware.features.mcp_client.oauth import wire
from firmware.features.mcp_client.oauth.wire import failed, listed, words
from system.net import parse_url

if TYPE_CHECKING:
    from system.net import HttpClient
    from system.net.url import Url
    from system.shapes import JsonIn

_KNOWN = "/.well-known/"
_ENDPOINTS = ("authorization", "token", "registration", "revocation")


class Authority:
    """The authorization server of one MCP server, as its checked `metadata` describes it."""

    def __init__(self, server: Url, resource: str, scopes: list[str], metadata: JsonIn) -> None:
        self.resource = resource
        self.scopes = scopes
        self.metadata = metadata
        self.issuer = words(metadata, "issuer")
        given = {name: words(metadata, name + "_endpoint") for name in _ENDPOINTS}
        self.endpoints = {name: url and str(trusted(url, server)) for name, url in given.items()}
        if not (given["authorization"] and given["token"]):
            raise failed("Its sign-in service does not say where to sign in.")
        if "S256" not in listed(metadata, "code_challenge_methods_supported"):
            raise failed("Its sign-in service lacks PKCE, without which a sign-in is not safe.")


async def discover(http: HttpClient, server: Url, challenge: str) -> Authority:
    """`challenge` is the WWW-Authenticate header with which the server refused, if it did."""
    path = server.path.partition("?")[0].rstrip("/")
    root = server.origin + _KNOWN + "oauth-protected-resource"
    named = parameter(challenge, "resource_metadata")
    about = await _first(http, server, [named, root + path, root], "authorization_servers")
    resource = words(about, "resource") or server.origin + path
    if not covers(parse_url(resource), server):
        raise failed("It asks for a token that is meant for another address.")
    # A server of 2025-03-26 has no such document, and is its own authority.
    issuer = (listed(about, "authorization_servers") + [server.origin])[0]
    metadata = await _first(http, server, metadata_addresses(trusted(issuer, server)), "issuer")
    if not metadata:
        raise failed("It offers no sign-in. If it needs a token, add it again with one.")
    if words(metadata, "issuer").rstrip("/") != issuer.rstrip("/"):
        raise failed("Its sign-in service gives another's name as its own.")
    scopes = parameter(challenge, "scope").split() or listed(about, "scopes_supported")
    return Authority(server, resource, scopes, metadata)


def metadata_addresses(issuer: Url) -> list[str]:
    origin, path = issuer.origin, issuer.path.rstrip("/")
    open_id = _KNOWN + "openid-configuration"
    inserted = [origin + _KNOWN + "oauth-authorization-server" + path, origin + open_id + path]
    return inserted + [origin + path + open_id] * bool(path)


def trusted(address: str, server: Url) -> Url:
    """Only a server at home may lead there, and only one with no TLS of its own to plain HTTP."""
    url = parse_url(address)
    if url.is_local and not server.is_local:
        raise failed("It leads to an address on your own network.")
    if url.scheme != "https" and not (url.is_local and server.scheme == "http"):
        raise failed("Its sign-in service does not use HTTPS.")
    return url


def covers(resource: Url, server: Url) -> bool:
    outer, inner = (url.path.partition("?")[0].rstrip("/") + "/" for url in (resource, server))
    return resource.origin == server.origin and inner.startswith(outer)


def parameter(challenge: str, name: str) -> str:
    """The value of name=value or name="value" in a WWW-Authenticate header."""
    pieces = challenge.split('"')  # Every second one was in quotes.
    for index in range(0, len(pieces), 2):
        for word in pieces[index].replace(",", " ").split():
            key, is_pair, value = word.partition("=")
            if is_pair and key.lower() == name:
                return value or "".join(pieces[index + 1 : index + 2])
    return ""


async def _first(http: HttpClient, server: Url, addresses: list[str], key: str) -> JsonIn:
    """The first of these documents that has `key`."""
    for index, address in enumerate(addresses):
        if address and address not in addresses[:index]:
            status, document = await wire.ask(http, str(trusted(address, server)))
            if status >= 500 or status == 429:
                raise failed(f"{parse_url(address).host} answered with status {status}. Try later.")
            if key in document:
                return document
    return {}
