"""What a request must pass before any route sees it, or any of its body is read."""

from typing import TYPE_CHECKING, Mapping

from channels.lan.problem import Problem, not_found
from channels.people import Person
from system.net.url import LOCAL_SUFFIXES

if TYPE_CHECKING:
    from channels.lan.routes import HttpRequest
    from channels.lan.site import Site
    from channels.people import People

MAX_PATH_BYTES = 100  # Microdot matches routes with `re`, which recurses for each byte.
_STRANGER = Person(0, "lan", "", "", is_owner=False)


def admit(request: HttpRequest, sites: list[Site], people: People) -> Site:
    """The site that the request is for. Sets `request.g.person`."""
    _check_origin(request.headers)
    if len(request.path.encode()) > MAX_PATH_BYTES:
        raise Problem(414, "path_too_long", f"A path has at most {MAX_PATH_BYTES} bytes.")
    path = request.path + "/"
    sites = [site for site in sites if path.startswith(site.prefix.rstrip("/") + "/")]
    if not sites:
        raise not_found()
    site = max(reversed(sites), key=lambda site: len(site.prefix))  # Of equals, the newest.
    person = people.holder_of(site.access, bearer_token(request)) if site.access else _STRANGER
    if not person:
        raise Problem(401, "not_paired", "Pair on the device first, in Settings > Channels.")
    if site.access == "web" and not (person.is_owner or site.is_for_guests):
        raise Problem(403, "forbidden", "A guest may only chat.")
    request.g.person = person
    if "Transfer-Encoding" in request.headers or request.content_length < 0:
        raise Problem(411, "length_required", "Send the body's size in Content-Length.")
    if request.content_length > site.max_body_bytes:
        raise Problem(413, "too_large", f"A body here holds at most {site.max_body_bytes} bytes.")
    return site


def bearer_token(request: HttpRequest) -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _check_origin(headers: Mapping[str, str]) -> None:
    """Keeps out other sites' pages, even one whose public name now leads to the device."""
    host = headers.get("Host", "").lower()
    labels = host.partition(":")[0].rstrip(".").split(".")
    if len(labels) > 1 and not labels[-1].isdigit() and labels[-1] not in LOCAL_SUFFIXES:
        raise Problem(403, "foreign_host", "Reach the device by its address or its local name.")
    if headers.get("Origin", "https://" + host).lower() != "https://" + host:
        raise Problem(403, "foreign_origin", "A page from another site may not use the device.")
