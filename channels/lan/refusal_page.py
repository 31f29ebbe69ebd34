"""A refusal as a page, for a person who came by the address bar. Scripts get JSON."""

import json
from typing import TYPE_CHECKING

from microdot import Response

if TYPE_CHECKING:
    from channels.lan.routes import HttpRequest

_WEB_UI_IS_OFF = "The Web UI is off. On the device, turn on Settings > Channels > Web UI."
_PAGE = (
    '<!doctype html><html lang="en"><meta charset="utf-8"><title>tabclaw</title>'
    '<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="dark">'
    '<font face="sans-serif"><center><h1>tabclaw</h1><p>{}<p><a href="/">Start over</a>'
)


def for_person(request: HttpRequest, response: Response) -> Response:
    """The style sheet may not be served, and the policy allows no style in the page."""
    status = response.status_code
    if status < 400 or "text/html" not in request.headers.get("Accept", ""):
        return response
    is_off = status == 404 and request.path == "/"
    text = _WEB_UI_IS_OFF if is_off else json.loads(response.body)["detail"]
    body = _PAGE.format(text.replace("&", "&amp;").replace("<", "&lt;"))
    return Response(body, status, {"Content-Type": "text/html; charset=utf-8"})
