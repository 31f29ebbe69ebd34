"""The routes of the Files tab. A command checks each path, and the bytes stream from here."""

from typing import IO, TYPE_CHECKING

from channels.lan.problem import Problem
from memory import editing
from system import files
from system.card import ROOT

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
    routes.command("POST /api/files/folder", "fs_mkdir", "?path", card=True)
    routes.command("DELETE /api/files", "fs_remove", "?path", card=True, folder=True)

    async def stat(request: HttpRequest) -> JsonIn:
        return await routes.call(request, "fs_stat", path=request.args.get("path", ""), card=True)

    @routes.route("GET /api/files/content")
    async def download(request: HttpRequest) -> object:
        found = await stat(request)
        if found["dir"] or found["size"] is None:
            raise Problem(404, "not_found", f"There is no file {found['path']}.")
        headers = {"Content-Type": "application/octet-stream", "Content-Length": found["size"]}
        if tag := _tag(found["path"]):
            headers["ETag"] = tag
        return open(found["path"], "rb"), headers  # The server streams it, and closes it.

    @routes.route("PUT /api/files/content")
    async def upload(request: HttpRequest) -> object:
        path = (await stat(request))["path"]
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
        return {"ok": True}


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
