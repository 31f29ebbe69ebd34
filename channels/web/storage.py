"""The routes of the Files tab. A command checks each path, and the bytes stream from here."""

import asyncio
import errno
from typing import TYPE_CHECKING, Iterator

from channels.lan.problem import Problem
from channels.web.uploads import Uploads
from system import card_csv, card_paths, text
from system.card import AGENT, MEDIA, ROOT
from system.card_logs import FOLDER, Log, blocks
from system.errors import Failure
from system.net.url import escaped

if TYPE_CHECKING:
    from channels.lan.routes import HttpRequest, Routes
    from system.card import Card
    from system.shapes import JsonIn

MAX_LISTED = 2000
_LISTING = "entries more free_bytes"


def add_routes(routes: Routes, card: Card, max_upload_bytes: int) -> None:
    uploads = Uploads(card, max_upload_bytes)
    routes.command("GET /api/files", "fs_list", "?path", _LISTING, card=True, max=MAX_LISTED)
    routes.command("GET /api/files/documents", "documents", gives="documents")
    routes.command("POST /api/files/folder", "fs_mkdir", "?path", card=True)
    routes.command("DELETE /api/files", "fs_remove", "?path", card=True, folder=True)

    async def stat(request: HttpRequest) -> JsonIn:
        return await routes.call(request, "fs_stat", path=request.args.get("path", ""), card=True)

    @routes.route("GET /api/files/content")
    async def download(request: HttpRequest) -> object:
        found = await stat(request)
        if found["dir"] or found["size"] is None:
            raise Problem(404, "not_found", f"There is no file {found['path']}.")
        headers = _attachment(found["path"], "application/octet-stream")
        headers["Content-Length"] = found["size"]
        if tag := uploads.tag(found["path"]):
            headers["ETag"] = tag
        return open(found["path"], "rb"), headers  # The server streams it, and closes it.

    @routes.route("GET /api/files/csv")
    async def download_table(request: HttpRequest) -> object:
        found = await stat(request)
        path = found["path"]
        folder, _, name = path.rpartition("/")
        if found["dir"] and folder.lower() == FOLDER:
            log = Log(card, name)
            source, path = log.table(log.columns()), path + ".csv"
        elif path.startswith(ROOT) and path.lower().endswith(".csv") and found["size"] is not None:
            source = blocks(card, path)
        else:
            raise Problem(404, "not_found", f"{path} is no log or .csv file on the SD card.")
        body = _Stream(card_csv.for_spreadsheets(source))
        return body, _attachment(path, "text/csv; charset=utf-8")

    @routes.post("/api/files/rename")
    async def rename(request: HttpRequest) -> object:
        path, name = (await stat(request))["path"], request.args.get("name", "")
        if not path.startswith((AGENT + "/", MEDIA + "/")):
            raise Problem(403, "forbidden", "Only what is in the SD card's folders is renamed.")
        if name in ("", ".") or "/" in name:
            raise Problem(400, "bad_path", "Type a name, with no slash in it.")
        card.rename(path, card_paths.resolve(path.rpartition("/")[0], name))
        return {"ok": True}

    async def target(request: HttpRequest) -> JsonIn:
        """Where an upload goes. An app's file may be given another name."""
        found, name = await stat(request), _name(request)
        if found["size"] is not None and not found["dir"] and not found["path"].endswith(name):
            clash = f"{name} would replace {found['path']}."
            raise Problem(409, "exists", clash + " Delete or rename one.")
        return found

    @routes.route("GET /api/files/room")
    async def ask_for_room(request: HttpRequest) -> object:
        found, size = await target(request), request.args.get("size", "")
        if not text.is_number(size):
            raise Problem(400, "bad_request", "size must be a number of bytes.")
        uploads.check(found["path"], int(size))
        return {"exists": found["size"] is not None}

    @routes.route("PUT /api/files/content")
    async def upload(request: HttpRequest) -> object:
        path = (await target(request))["path"]
        await uploads.receive(request, path)
        return {"ok": True} if path.endswith(_name(request)) else {"ok": True, "path": path}


class _Stream:
    """A body that is worked out piece by piece. Other tasks run between the pieces."""

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces = pieces

    def __aiter__(self) -> "_Stream":
        return self

    async def __anext__(self) -> bytes:
        await asyncio.sleep_ms(0)
        try:
            return next(self._pieces)
        except StopIteration:
            raise StopAsyncIteration
        except Failure:  # The card was pulled. Hanging up tells the browser that it is not whole.
            raise OSError(errno.ECONNABORTED)


def _name(request: HttpRequest) -> str:
    return request.args.get("path", "").rpartition("/")[2]


def _attachment(path: str, kind: str) -> JsonIn:
    """The headers of a download. RFC 6266 carries any name."""
    encoded = escaped(path.rpartition("/")[2])
    return {"Content-Type": kind, "Content-Disposition": "attachment; filename*=UTF-8''" + encoded}
