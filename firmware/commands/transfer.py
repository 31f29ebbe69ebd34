"""The commands on files: those of the flash and, where a request says `card`, the card's too."""

import asyncio
import binascii
import os
from typing import TYPE_CHECKING, Awaitable, Callable, Sequence

from agent.caller import CABLE, OWNER
from memory import editing
from system import card_paths, files, text
from system.card import AGENT, LITTER, MEDIA, ROOT, draft_for, remove_text_of
from system.errors import Failure
from system.ordering import ascending
from system.stored import SYSTEM
from tools_registry.commands import Command

if TYPE_CHECKING:
    from system.card import Card
    from system.shapes import JsonOut
    from system.stored import Stored
    from tools_registry.request import Request

    Operation = Callable[[Request, str], Awaitable[JsonOut]]

MAX_PATH_BYTES = 200
MAX_PATH_DEPTH = 8
MAX_WHOLE_READ_BYTES = 32 * 1024
TEXT_PAGE_BYTES = 4000
BINARY_PAGE_BYTES = 2400
_APPS = "/flash/apps/"
_ENCODINGS = ("utf-8", "base64")
_LISTED_PER_SLICE = 32
_IS_FOLDER = 0x4000


class _CardUpload:
    """The file that the cable is putting on the card, in pieces. The final one puts it in place."""

    def __init__(self) -> None:
        self._path = self._draft = ""

    def add(self, card: Card, request: Request, path: str) -> JsonOut:
        data, offset, is_final = _piece(request, path)
        if not offset:
            self._drop()
            self._path, self._draft = path, draft_for(path)
        elif path != self._path or offset != files.size(self._draft):
            raise _out_of_order()
        try:
            size = card.append(self._draft, data)
        except Failure:
            self._drop()
            raise
        if is_final:
            self._path = ""
            files.replace(self._draft, path)
        return {"size": size}

    def _drop(self) -> None:
        path, self._path = self._path, ""
        if path:
            files.remove(self._draft)


def transfer_commands(portable: list[Stored], card: Card | None) -> list[Command]:
    upload = _CardUpload()

    def command(name: str, role: str, operation: Operation, is_passive: bool = False) -> Command:
        async def run(request: Request) -> JsonOut:
            path = request.text("path")
            if card and request.flag("card", False) and path.startswith(ROOT):
                path = card_path(path)
                with card:
                    if operation is _edit:
                        reply = upload.add(card, request, path)
                    else:
                        reply = await operation(request, path)
            else:
                # Only the cable may reach the system files of a backup: a job carries approvals.
                is_trusted = request.caller.role == CABLE and operation in (_read, _edit, _remove)
                path = flash_path(path, portable if is_trusted else ())
                if path.startswith(_APPS):
                    from apps.runtime import naming

                    path = naming.place_of(path, is_folder=operation in (_make_folder, _list))
                reply = await operation(request, path)
            return dict(reply, type="fs_result", ok=True, path=path)

        return Command(name, role, run, is_passive=is_passive)

    return [
        command("fs_read", CABLE, _read, is_passive=True),
        command("fs_write", CABLE, _edit),
        command("fs_stat", OWNER, _stat, is_passive=True),
        command("fs_list", OWNER, _list, is_passive=True),
        command("fs_mkdir", OWNER, _make_folder),
        command("fs_remove", OWNER, _remove),
    ]


async def _read(request: Request, path: str) -> JsonOut:
    _require(path, is_folder=False)
    size = files.size(path) or 0
    encoding = request.choice("encoding", _ENCODINGS, "utf-8")
    offset = request.between("offset", 0, size, 0)
    if encoding == "base64":
        page_bytes = BINARY_PAGE_BYTES
    elif request.has("offset"):
        page_bytes = TEXT_PAGE_BYTES
    elif size <= MAX_WHOLE_READ_BYTES:
        page_bytes = size
    else:
        raise Failure("too_large", f"It has {size} bytes. Read it in pages, from offset 0.")
    with open(path, "rb") as file:
        file.seek(offset)
        data = file.read(page_bytes + 1)
    if encoding == "base64":
        data = data[:page_bytes]
        shown = binascii.b2a_base64(data, newline=False).decode()
    else:
        data = data[: text.boundary(data, page_bytes)]
        shown = _decode(data)
    end = offset + len(data)
    page = {"text": shown, "encoding": encoding, "size": size, "offset": offset}
    return dict(page, next_offset=end, eof=end == size)


async def _edit(request: Request, path: str) -> JsonOut:
    return await write(request, path, is_edit=True)


async def write(request: Request, path: str, is_edit: bool = False) -> JsonOut:
    """Pieces gather in a temporary file, which the final one renames into place.

    An edit of the memory is checked, and corrects it. A restore puts back what was, as it was.
    """
    data, offset, is_final = _piece(request, path)
    draft = files.temporary(path)
    if offset and offset != files.size(draft):
        raise _out_of_order()

    def add() -> None:
        with open(draft, "ab" if offset else "wb") as file:
            file.write(data)

    try:
        if is_edit:  # The device that was backed up may have used its reserve.
            files.claim(draft, offset + len(data), is_append=True)
        files.make_folders(path.rpartition("/")[0])
        files.twice_if_full(add)
        if is_final and is_edit:
            await editing.replace(draft, path)
        elif is_final:
            files.replace(draft, path)
    except (OSError, Failure):
        files.remove(draft)
        raise
    return {"size": offset + len(data)}


def _piece(request: Request, path: str) -> tuple[bytes, int, bool]:
    """Its bytes, their offset, and whether it is the final one."""
    if files.is_folder(path):
        raise Failure("is_folder", f"{path} is a folder.")
    is_whole = not request.has("offset")
    return content(request), request.integer("offset", 0), request.flag("final", is_whole)


def _out_of_order() -> Failure:
    return Failure("bad_offset", "That piece is out of order. Start again from offset 0.")


async def _stat(request: Request, path: str) -> JsonOut:
    """The size is None if nothing is there."""
    return {"size": files.size(path), "dir": files.is_folder(path)}


async def _list(request: Request, folder: str) -> JsonOut:
    """All entries by name or, with `max`, the first but for litter, and the free space."""
    _require(folder, is_folder=True)
    limit = request.integer("max") if request.has("max") else None
    found: list[tuple[str, bool, int]] = []
    for name, kind, _, size in os.ilistdir(folder):  # type: ignore[attr-defined]
        if limit is not None and len(found) > limit:
            break
        is_hidden = name.endswith(files.temporary("")) or (limit and name.startswith(LITTER))
        if f"{folder}/{name}" != SYSTEM and not is_hidden:
            found.append((name, kind == _IS_FOLDER, 0 if kind == _IS_FOLDER else size))
        if len(found) % _LISTED_PER_SLICE == 0:
            await asyncio.sleep_ms(0)
    shown = ascending(found) if limit is None else found[:limit]
    entries = [{"name": name, "dir": is_folder, "size": size} for name, is_folder, size in shown]
    if limit is None:
        return {"entries": entries}
    return {"entries": entries, "more": len(found) > limit, "free_bytes": files.free_bytes(folder)}


async def _make_folder(request: Request, path: str) -> JsonOut:
    files.make_folders(path)
    _require(path, is_folder=True)
    return {}


async def _remove(request: Request, path: str) -> JsonOut:
    """A file or, with `folder`, an empty folder too."""
    if not (request.flag("folder", False) and files.is_folder(path)):
        _require(path, is_folder=False)
        await editing.remove(path)
        remove_text_of(path)
    elif path.count("/") <= 2:
        raise Failure("forbidden", "The firmware may need that folder.")
    elif any(not entry[0].startswith(LITTER) for entry in os.ilistdir(path)):  # type: ignore[attr-defined]
        raise Failure("not_empty", "Only an empty folder can be deleted.")
    else:
        files.remove_tree(path)
    return {}


def content(request: Request) -> bytes:
    data = request.text("text").encode()
    is_base64 = request.choice("encoding", _ENCODINGS, "utf-8") == "base64"
    return _from_base64(data) if is_base64 else data


def card_path(given: str) -> str:
    return card_paths.resolve(MEDIA if given.lower().startswith(MEDIA) else AGENT, given)


def flash_path(given: str, portable: Sequence[Stored] = ()) -> str:
    """The path in its plain form. Of the system's files, it may name only the `portable`."""
    parts = [part for part in given.split("/") if part not in ("", ".")]
    if not given.startswith("/") or parts[:1] != ["flash"] or ".." in parts or min(given) < " ":
        raise Failure("bad_path", "A path starts with /flash, and has no .. or control codes.")
    if len(given.encode()) > MAX_PATH_BYTES or len(parts) > MAX_PATH_DEPTH:
        limits = f"{MAX_PATH_BYTES} bytes and {MAX_PATH_DEPTH} levels"
        raise Failure("bad_path", f"A path has at most {limits}.")
    path = "/" + "/".join(parts)
    is_open = any(each.covers(path) for each in portable)
    if (path + "/").startswith(SYSTEM + "/") and not is_open:
        raise Failure("forbidden", f"{SYSTEM} holds secrets and approval rules.")
    return path


def _require(path: str, is_folder: bool) -> None:
    if not files.exists(path):
        raise Failure("not_found", f"{path} does not exist.")
    if files.is_folder(path) != is_folder:
        code, kind = ("is_file", "file") if is_folder else ("is_folder", "folder")
        raise Failure(code, f"{path} is a {kind}.")


def _decode(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeError:
        raise Failure("not_text", 'That is not UTF-8. Read it with "encoding": "base64".')


def _from_base64(encoded: bytes) -> bytes:
    encoded = b"".join(encoded.split())
    try:
        data = binascii.a2b_base64(encoded)
    except ValueError:
        data = b""
    # The decoder passes over what it does not know, which would corrupt the file silently.
    if binascii.b2a_base64(data, newline=False) != encoded:
        raise Failure("bad_request", "text must be base64.")
    return data
