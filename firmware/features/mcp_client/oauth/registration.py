"""How the device becomes a client that an authorization server knows."""

from typing import TYPE_CHECKING

from firmware.features.mcp_client.oauth import wire
from firmware.features.mcp_client.oauth.wire import listed, words
from system import jsontext
from system.errors import Failure
from system.version import VERSION

if TYPE_CHECKING:
    from firmware.features.mcp_client.oauth.discovery import Authority
    from system.net import HttpClient
    from system.shapes import JsonIn

# For a service that leads back only to the browser's own computer. Nothing is there, so the person
# copies the address from the browser's bar.
LOOPBACK = "http://127.0.0.1:47821/callback"
_NONE, _BASIC, _POST = _METHODS = ("none", "client_secret_basic", "client_secret_post")


def given(authority: Authority, id: str, secret: str, redirect: str) -> JsonIn:
    """A client that the owner has registered, or whose id is the address of its metadata."""
    method = _method(authority, (_BASIC, _POST)) if secret else _NONE
    return {"id": id, "secret": secret, "method": method, "redirect": redirect, "is_given": True}


async def register(http: HttpClient, authority: Authority, redirect: str, scope: str) -> JsonIn:
    """By RFC 7591."""
    method, why = _method(authority, _METHODS), "does not let devices register themselves"
    for address in (redirect, LOOPBACK) if authority.endpoints["registration"] else ():
        wanted = {
            "client_name": "tabclaw",
            "software_version": VERSION,
            "application_type": "native" if address == LOOPBACK else "web",
            "redirect_uris": [address],
            "grant_types": ["authorization_code", "refresh_token"],
            "response_types": ["code"],
            "token_endpoint_auth_method": method,
        }
        body = jsontext.dumps(wanted | ({"scope": scope} if scope else {})).encode()
        headers = {"Content-Type": "application/json"}
        status, answer = await wire.ask(http, authority.endpoints["registration"], body, headers)
        if status in (200, 201) and (id := words(answer, "client_id")):
            method = words(answer, "token_endpoint_auth_method") or method
            secret = "" if method == _NONE else words(answer, "client_secret")
            return {"id": id, "secret": secret, "method": method, "redirect": address}
        if status >= 500 or status == 429:
            raise wire.failed(f"Its sign-in service answered with status {status}. Try later.")
        why = f"would not register this device ({wire.reason(answer)})"
    advice = f"Register an app there with the redirect address {redirect}, and give its client ID."
    raise Failure("needs_client", f"Its sign-in service {why}.", advice)


def _method(authority: Authority, wanted: tuple[str, ...]) -> str:
    offered = listed(authority.metadata, "token_endpoint_auth_methods_supported")
    return next((each for each in wanted if each in offered), _BASIC)
