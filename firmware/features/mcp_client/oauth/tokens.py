"""Getting, renewing and giving up the tokens of one account."""

from typing import TYPE_CHECKING

from firmware.features.mcp_client.oauth import wire
from firmware.features.mcp_client.oauth.wire import words
from system import log
from system.errors import Failure

if TYPE_CHECKING:
    from system.net import HttpClient
    from system.shapes import JsonIn

MAX_TOKEN_CHARS = 8192
_EARLY_S = 60
_ENDED = ("invalid_grant", "invalid_client", "unauthorized_client")


async def obtain(http: HttpClient, account: JsonIn, grant: dict[str, str]) -> JsonIn:
    """The account with new tokens. The code "grant_ended" means that trying again cannot help."""
    client, fields = account["client"], grant | {"resource": account["resource"]}
    status, answer = await wire.post_as(http, client, account["token_endpoint"], fields)
    access = words(answer, "access_token")
    if status != 200 or not access:
        hidden = [grant.get(key, "") for key in ("code", "refresh_token")] + [client["secret"]]
        code = "grant_ended" if words(answer, "error") in _ENDED else "sign_in_failed"
        raise Failure(code, f"Its sign-in service refused: {wire.reason(answer, tuple(hidden))}.")
    refresh = words(answer, "refresh_token") or grant.get("refresh_token", "")
    data = access.encode()
    is_bearer = words(answer, "token_type").lower() in ("bearer", "")
    is_word = min(data) > 0x20 and max(data) < 0x7F
    if not (is_bearer and is_word) or max(len(data), len(refresh)) > MAX_TOKEN_CHARS:
        raise wire.failed("Its sign-in service gave a kind of token that this device cannot use.")
    life_s, renew_at = answer.get("expires_in"), 0
    if type(life_s) is int and http.clock.is_set:
        renew_at = http.clock.now() + max(life_s - _EARLY_S, life_s // 2)
    return account | {"access": access, "refresh": refresh, "renew_at": renew_at}


async def revoke(http: HttpClient, account: JsonIn) -> None:
    """By RFC 7009. The device has forgotten the tokens already, so a failure is only logged."""
    token = {"token": account["refresh"] or account["access"]}
    try:
        await wire.post_as(http, account["client"], account["revocation_endpoint"], token)
    except Failure as error:
        log.warning("A tool server was not told of a sign-out. " + error.message)
