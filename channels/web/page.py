"""What anyone may fetch: the page itself, which holds no data, and the way to pair."""

from typing import TYPE_CHECKING

import web_files

from channels.lan.problem import Problem, not_found
from channels.lan.routes import read_fields

if TYPE_CHECKING:
    from channels.lan.routes import HttpRequest, Routes
    from channels.people import People

_NO_CODE = "The device shows no code now. On it, open Settings > Channels > Pair."
_LOCKED = "There were too many wrong tries. Ask the device for a new code."


async def static_file(request: HttpRequest, name: str = "index.html") -> object:
    for known, content_type, etag, data in web_files.FILES:
        if known == name:
            headers = {"ETag": etag, "Cache-Control": "no-cache", "Content-Type": content_type}
            if request.headers.get("If-None-Match") == etag:
                return b"", 304, headers
            return data, 200, headers | {"Content-Encoding": "gzip"}
    raise not_found()


def add_assets(routes: Routes) -> None:
    routes.route("GET /static/<name>")(static_file)


def add_routes(routes: Routes, people: People) -> None:
    routes.route("GET /")(static_file)
    add_assets(routes)

    @routes.route("POST /pair")
    async def pair(request: HttpRequest) -> object:
        fields = await read_fields(request)
        typed, name = fields.text("code"), fields.text("name", "Browser")
        code = people.code
        if people.redeem(typed):
            token = people.issue_token("web", name, people.invites_owner)
            return {"token": token, "role": "owner" if people.invites_owner else "guest"}
        state = code.state if code else "expired"
        if state == "open":
            raise Problem(403, "wrong_code", "That is not the code on the device's screen.")
        raise Problem(403, *(("locked", _LOCKED) if state == "locked" else ("no_code", _NO_CODE)))
