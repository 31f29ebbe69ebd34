"""Files on the flash, by the serial line's rules, and on the card, by its path policy."""

import asyncio
import os
from typing import TYPE_CHECKING, Any

from channels.lan.routes import Problem
from firmware.commands import transfer
from system import card_paths, files
from system.card import AGENT, MEDIA, ROOT
from system.errors import storage_full
from system.stored import SYSTEM
from tools_registry.request import Request as Fields

if TYPE_CHECKING:
    from channels.lan.routes import Routes

MAX_LISTED = 2000
_LISTED_PER_SLICE = 32
_IS_FOLDER = 0x4000


class _Flash:
    """Stands where the card does in a `with`. The flash is always there."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, *error: object) -> None:
        pass


def add_routes(app: Routes, parts: Any) -> None:
    uploading: set[str] = set()

    def locate(request: Any) -> tuple[str, Any]:
        """The checked path, and its volume."""
        given = request.args.get("path", "")
        if given.startswith(ROOT):
            return card_paths.resolve(
                MEDIA if given.startswith(MEDIA) else AGENT, given
            ), parts.card
        return transfer.checked_path(Fields(request.g.person.caller, {"path": given})), _Flash()

    @app.route("GET /api/files")
    async def listed(request: Any) -> Any:
        path, volume = locate(request)
        with volume:
            _require(path, is_folder=True)
            return await _listing(path)

    @app.route("POST /api/files/folder")
    async def make_folder(request: Any) -> Any:
        path, volume = locate(request)
        with volume:
            files.make_folders(path)
            _require(path, is_folder=True)
        return {"ok": True}

    @app.route("DELETE /api/files")
    async def remove(request: Any) -> Any:
        path, volume = locate(request)
        with volume:
            if not files.is_folder(path):
                _require(path, is_folder=False)
                files.remove(path)
            elif path.count("/") <= 2:
                raise Problem(403, "forbidden", "The firmware may need that folder.")
            elif os.listdir(path):
                raise Problem(409, "not_empty", "Only an empty folder can be deleted.")
            else:
                os.rmdir(path)
        return {"ok": True}

    @app.route("GET /api/files/content")
    async def download(request: Any) -> Any:
        path, volume = locate(request)
        with volume:
            _require(path, is_folder=False)
            size = files.size(path)
            headers = {"Content-Type": "application/octet-stream", "Content-Length": size}
            return open(path, "rb"), headers  # The server streams it, and closes it.

    @app.route("PUT /api/files/content")
    async def upload(request: Any) -> Any:
        path, volume = locate(request)
        if path.lower() in uploading:
            raise Problem(409, "in_use", f"{path} is being uploaded already.")
        uploading.add(path.lower())
        try:
            if volume is parts.card:
                with volume, volume.creating(path) as file:
                    await _copy(request, file)
            else:
                await _replace(request, path)
        finally:
            uploading.remove(path.lower())
        return {"ok": True}


def _require(path: str, is_folder: bool) -> None:
    if not files.exists(path) or files.is_folder(path) != is_folder:
        raise Problem(404, "not_found", f"There is no {'folder' if is_folder else 'file'} {path}.")


async def _listing(folder: str) -> dict[str, Any]:
    entries: list[dict[str, Any]] = []
    for name, kind, _, size in os.ilistdir(folder):  # type: ignore[attr-defined]
        if len(entries) > MAX_LISTED:
            break
        if f"{folder}/{name}" != SYSTEM and not name.endswith(files.temporary("")):
            is_folder = kind == _IS_FOLDER
            entries.append({"name": name, "dir": is_folder, "size": 0 if is_folder else size})
        if len(entries) % _LISTED_PER_SLICE == 0:
            await asyncio.sleep_ms(0)
    more = len(entries) > MAX_LISTED
    return {"entries": entries[:MAX_LISTED], "more": more, "free_bytes": files.free_bytes(folder)}


async def _replace(request: Any, path: str) -> None:
    """The old file stays until the new one is whole."""
    if files.is_folder(path):
        raise Problem(409, "is_folder", f"{path} is a folder.")
    if request.content_length >= files.free_bytes("/flash"):
        raise Problem(507, "storage", storage_full().message)
    files.make_folders(path.rpartition("/")[0])
    draft = files.temporary(path)
    try:
        with open(draft, "wb") as file:
            await _copy(request, file)
        files.replace(draft, path)
    finally:
        files.remove(draft)


async def _copy(request: Any, file: Any) -> None:
    while piece := await request.stream.read():
        file.write(piece)
