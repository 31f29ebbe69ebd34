"""How skills and the registry's answers are fetched, and what a refusal is turned into."""

from typing import TYPE_CHECKING

from system import jsontext, text
from system.errors import Failure
from system.net import NetError, parse_url

if TYPE_CHECKING:
    from system.net import HttpClient

MAX_JSON_BYTES = 256 * 1024
MAX_REDIRECTS = 5
_MAX_REFUSAL_BYTES = 8192


async def get(
    http: HttpClient, address: str, max_bytes: int, origins: tuple[str, ...] = ()
) -> tuple[bytes, str]:
    """The body and its type. With `origins`, no other site is asked, even by a redirect."""
    url = parse_url(address)
    for _ in range(MAX_REDIRECTS + 1):
        if origins and url.origin not in origins:
            raise Failure("bad_source", f"it leads to {url.origin}, not the registry or GitHub.")
        async with http.request("GET", url) as response:
            kind = response.headers.get("content-type", "").partition(";")[0].lower()
            if response.status == 200:
                return await response.read_all(max_bytes), kind
            if not response.is_redirect:
                try:
                    body = await response.read_all(_MAX_REFUSAL_BYTES)
                except NetError:  # The status says enough.
                    body = b""
                raise _refusal(url.authority, response.status, kind, body)
            target = url.join(response.headers["location"])
        # Downloads often move to another site. A certificate keeps that off the home network.
        if target.origin != url.origin and target.scheme != "https":
            raise NetError("redirect", f"It led to {target.origin}, which is not https.")
        url = target
    raise Failure("redirect_loop", f"it redirected more than {MAX_REDIRECTS} times.")


def parsed(data: bytes) -> object:
    """None if it is not JSON."""
    try:
        value: object = jsontext.loads(data)
    except ValueError:
        return None
    return value


def member(record: object, key: str) -> object:
    return record.get(key) if isinstance(record, dict) else None


def field(record: object, key: str, max_bytes: int = 300) -> str:
    value = member(record, key)
    return text.one_line(value, max_bytes) if isinstance(value, str) else ""


def _refusal(site: str, status: int, kind: str, body: bytes) -> Failure:
    answer = parsed(body)
    matches = member(answer, "matches")
    if member(answer, "code") == "AMBIGUOUS_SKILL_SLUG" and isinstance(matches, list):
        slugs = text.one_line(", ".join([field(match, "ref") for match in matches]), 600)
        return Failure("ambiguous", f"several skills have that name ({slugs}). Ask the user which.")
    try:
        reason = text.one_line(body.decode(), 300) if kind == "text/plain" else ""
    except UnicodeError:
        reason = ""
    reason = reason or field(answer, "message")
    return Failure(f"http_{status}", f"{site} did not send it" + (f": {reason}" if reason else "."))
