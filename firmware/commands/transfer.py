"""Files under /flash."""

import binascii
from typing import TYPE_CHECKING, Any, Sequence

from agent.caller import CABLE
from system import files, text
from system.errors import Failure
from system.stored import SYSTEM
from tools_registry.commands import Command

if TYPE_CHECKING:
    from system.shapes import JsonOut
    from system.stored import Stored
    from tools_registry.request import Request

MAX_PATH_BYTES = 200
MAX_PATH_DEPTH = 8
MAX_WHOLE_READ_BYTES = 32 * 1024
TEXT_PAGE_BYTES = 4000
BINARY_PAGE_BYTES = 2400
_ENCODINGS = ("utf-8", "base64")


def transfer_commands(portable: list[Stored]) -> list[Command]:
    return [
        Command("fs_read", CABLE, lambda request: _read(request, portable), is_passive=True),
        Command("fs_write", CABLE, lambda request: _write(request, portable)),
        Command("fs_list", CABLE, _list, is_passive=True),
        Command("fs_mkdir", CABLE, _make_folder),
        Command("fs_remove", CABLE, lambda request: _remove(request, portable)),
    ]


async def _read(request: Request, portable: list[Stored]) -> JsonOut:
    path = existing_path(request, is_folder=False, portable=portable)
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
        content = binascii.b2a_base64(data, newline=False).decode()
    else:
        data = data[: text.boundary(data, page_bytes)]
        content = _decode(data)
    end = offset + len(data)
    page = {"text": content, "encoding": encoding, "size": size, "offset": offset}
    return _result(path, **page, next_offset=end, eof=end == size)


async def _write(request: Request, portable: list[Stored]) -> JsonOut:
    """Pieces gather in a temporary file, which the final one renames into place."""
    path = checked_path(request, portable=portable)
    if files.is_folder(path):
        raise Failure("is_folder", f"{path} is a folder.")
    data = request.text("text").encode()
    if request.choice("encoding", _ENCODINGS, "utf-8") == "base64":
        data = _from_base64(data)
    draft = files.temporary(path)
    offset = request.integer("offset", 0)
    is_final = request.flag("final", not request.has("offset"))
    if offset and offset != files.size(draft):
        raise Failure("bad_offset", "That piece is out of order. Start again from offset 0.")
    files.make_folders(path.rpartition("/")[0])
    try:
        with open(draft, "ab" if offset else "wb") as file:
            file.write(data)
        if is_final:
            files.replace(draft, path)
    except OSError:
        files.remove(draft)
        raise
    return _result(path, size=offset + len(data))


async def _list(request: Request) -> JsonOut:
    folder = existing_path(request, is_folder=True)
    entries = []
    for name in files.names(folder):
        path = f"{folder}/{name}"
        if path != SYSTEM:
            is_folder = files.is_folder(path)
            size = 0 if is_folder else files.size(path)
            entries.append({"name": name, "dir": is_folder, "size": size})
    return _result(folder, entries=entries)


async def _make_folder(request: Request) -> JsonOut:
    path = checked_path(request)
    files.make_folders(path)
    return _result(existing_path(request, is_folder=True))


async def _remove(request: Request, portable: list[Stored]) -> JsonOut:
    path = existing_path(request, is_folder=False, portable=portable)
    files.remove(path)
    return _result(path)


def checked_path(request: Request, portable: Sequence[Stored] = ()) -> str:
    """Only the cable may reach the system files that a backup holds: a job carries approvals."""
    given = request.text("path")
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


def existing_path(request: Request, is_folder: bool, portable: Sequence[Stored] = ()) -> str:
    path = checked_path(request, portable)
    if not files.exists(path):
        raise Failure("not_found", f"{path} does not exist.")
    if files.is_folder(path) != is_folder:
        code, kind = ("is_file", "file") if is_folder else ("is_folder", "folder")
        raise Failure(code, f"{path} is a {kind}.")
    return path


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


def _result(path: str, **details: Any) -> dict[str, Any]:
    return details | {"type": "fs_result", "ok": True, "path": path}
