"""A download from an address that someone has given, wherever it leads."""

from typing import TYPE_CHECKING, Awaitable, Callable, TypeVar

from system.net.client import TIMEOUT_MS
from system.net.errors import NetError

if TYPE_CHECKING:
    from system.net.client import HttpClient
    from system.net.response import Response
    from system.net.url import Url

    Read = TypeVar("Read")

MAX_REDIRECTS = 5


def only_to_https(source: Url, target: Url) -> None:
    """Downloads often move to another site. A certificate keeps that off the home network."""
    if target.origin != source.origin and target.scheme != "https":
        raise NetError("redirect", f"It led to {target.origin}, which is not https.")


async def fetch(
    http: HttpClient,
    url: Url,
    read: Callable[[Response, Url], Awaitable[Read]],
    *,
    on_redirect: Callable[[Url, Url], object] = only_to_https,
    headers: Callable[[Url], dict[str, str] | None] = lambda url: None,
    timeout_ms: int = TIMEOUT_MS,
) -> Read:
    """What `read` makes of the first answer that is no redirect.

    `on_redirect` may refuse a step. `headers` is asked for each, so that a login stays behind.
    """
    for _ in range(MAX_REDIRECTS + 1):
        async with http.request("GET", url, headers(url), timeout_ms=timeout_ms) as response:
            if not response.is_redirect:
                return await read(response, url)
            target = url.join(response.headers["location"])
        on_redirect(url, target)
        url = target
    raise NetError("redirect_loop", f"It redirected more than {MAX_REDIRECTS} times.")
