"""The routes of the Files tab. A command checks each path, and the bytes stream from here."""

import asyncio
import errno
from typing import IO, TYPE_CHECKING, Iterator

from channels.lan.problem import Problem
from memory import editing
from system import card_csv, card_paths, files
from system.card import AGENT, MEDIA, ROOT
from system.card_logs import FOLDER, Log, blocks
from system.errors import Failure
from system.net.url import escaped

if TYPE_CHECKING:
    from channels.lan.routes import HttpRequest, Routes
    from system.card import Card
    from system.shapes import JsonIn

MAX_LISTED = 2000
MAX_EDITED_BYTES = 256 * 1024  # As in files.js.
_LISTING = "entries more free_bytes"


def add_routes(routes: Routes, card: Card) -> None:
    uploading: set[str] = set()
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
        if tag := _tag(found["path"]):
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

    @routes.route("PUT /api/files/content")
    async def upload(request: HttpRequest) -> object:
        found = await stat(request)
        path, name = found["path"], request.args.get("path", "").rpartition("/")[2]
        if found["size"] is not None and not found["dir"] and not path.endswith(name):
            raise Problem(409, "exists", f"{name} would replace {path}. Delete or rename one.")
        if path.lower() in uploading:
            raise Problem(409, "in_use", f"{path} is being uploaded already.")
        uploading.add(path.lower())
        try:
            if path.startswith(ROOT):
                with card, card.creating(path) as file:
                    await _copy(request, file)
            else:
                await _replace(request, path)
        finally:
            uploading.remove(path.lower())
        return {"ok": True} if path.endswith(name) else {"ok": True, "path": path}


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


def _attachment(path: str, kind: str) -> JsonIn:
    """The headers of a download. RFC 6266 carries any name."""
    encoded = escaped(path.rpartition("/")[2])
    return {"Content-Type": kind, "Content-Disposition": "attachment; filename*=UTF-8''" + encoded}


async def _replace(request: HttpRequest, path: str) -> None:
    """The old file stays until the new one is whole."""
    if files.is_folder(path):
        raise Problem(409, "is_folder", f"{path} is a folder.")
    files.claim(path, request.content_length, is_append=True)
    files.make_folders(path.rpartition("/")[0])
    draft = files.temporary(path)
    try:
        with open(draft, "wb") as file:
            await _copy(request, file)
        if (seen := request.headers.get("If-Match")) and seen != _tag(path):
            raise Problem(412, "changed", f"{path} has changed since it was opened.")
        await editing.replace(draft, path)
    finally:
        files.remove(draft)


def _tag(path: str) -> str | None:
    """What tells one version from the next, of a file that the editor can save."""
    size = None if path.startswith(ROOT) else files.size(path)
    return None if size is None or size > MAX_EDITED_BYTES else f'"{size}-{files.checksum(path)}"'


async def _copy(request: HttpRequest, file: IO[bytes]) -> None:
    while piece := await request.stream.read():
        file.write(piece)
