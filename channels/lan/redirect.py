"""All that plain HTTP gets: the way to HTTPS."""

from typing import TYPE_CHECKING

from microdot import Response

from channels.lan.problem import Problem

if TYPE_CHECKING:
    from channels.lan.routes import HttpRequest


def to_https(request: HttpRequest, url: str) -> Response:
    """A script that sent a token or a body is refused: if it were led on, it would never stop."""
    if request.method not in ("GET", "HEAD") or "Authorization" in request.headers:
        raise Problem(
            403, "https_required", f"This was not encrypted, so it was ignored. Use {url}"
        )
    path = request.path if request.path.startswith("/") else "/"
    return Response(b"", 307, {"Location": url + path})  # Not lasting, as the address may change.
