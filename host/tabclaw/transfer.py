"""Files on the device's flash and card, a page at a time, with a progress bar at a terminal."""

import base64
import io
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from tqdm import tqdm

from tabclaw.errors import UserError
from tabclaw.link import Link, Message

ROOT = "/flash"
CARD = "/sdcard/"
CARD_FOLDERS = (CARD + "agent", CARD + "media")
CARD_FILE_BYTES = 64 * 1024 * 1024  # As in the Web UI.
FLASH_BYTES = 992 * 4096
WRITE_BYTES = 6000
MAX_READ_TRIES = 3

Advance = Callable[[int], object]


def device_path(given: str) -> str:
    """One without a leading slash is under /flash."""
    return given if given.startswith("/") else f"{ROOT}/{given}"


@contextmanager
def progress(label: str, total_bytes: int) -> Iterator[Advance]:
    with tqdm(desc=label, total=total_bytes, unit="B", unit_scale=True, disable=None) as bar:
        yield bar.update


def is_on_card(path: str) -> bool:
    return (path + "/").startswith(CARD)


def is_folder(link: Link, path: str) -> bool:
    return path.rstrip("/") + "/" == CARD or bool(link.request("fs_stat", **_at(path))["dir"])


def size(link: Link, path: str) -> int:
    return int(link.request("fs_read", encoding="base64", **_at(path))["size"])


def entries(link: Link, folder: str, is_recursive: bool) -> Iterator[Message]:
    """Each has `path`, `dir` and `size`. A folder comes before what is in it."""
    if folder.rstrip("/") + "/" == CARD:
        found: list[Message] = [{"path": path, "dir": True, "size": 0} for path in CARD_FOLDERS]
    else:
        listing = link.request("fs_list", **_at(folder))
        found = [
            {"path": f"{listing['path']}/{each['name']}", "dir": each["dir"], "size": each["size"]}
            for each in listing["entries"]
        ]
    for entry in found:
        yield entry
        if entry["dir"] and is_recursive:
            yield from entries(link, entry["path"], is_recursive)


def tree(link: Link, folder: str) -> dict[str, Message]:
    """The entry of each file under it, by a path from there that cannot lead elsewhere."""
    found, depth = {}, len(PurePosixPath(folder).parts)
    for entry in entries(link, folder, is_recursive=True):
        parts = PurePosixPath(entry["path"]).parts[depth:]
        if ".." in parts or any(Path(part).name != part for part in parts):
            raise UserError(f"{entry['path']} has a name that this computer cannot store.")
        if not entry["dir"]:
            found["/".join(parts)] = entry
    return found


def read(link: Link, path: str, advance: Advance = lambda _: None) -> bytes:
    data = io.BytesIO()
    _copy(link, path, data, advance)
    return data.getvalue()


def save(link: Link, path: str, file: Path, advance: Advance = lambda _: None) -> int:
    """Gives its size. What `file` held stays until the whole has arrived."""
    with tempfile.TemporaryFile() as draft:
        copied = _copy(link, path, draft, advance)
        draft.seek(0)
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("wb") as opened:
            shutil.copyfileobj(draft, opened)
    return copied


def write(link: Link, path: str, data: bytes, advance: Advance = lambda _: None) -> str:
    """Gives the path where the device put it. The old file stays until the last piece is there."""
    for offset in range(0, max(1, len(data)), WRITE_BYTES):
        piece = data[offset : offset + WRITE_BYTES]
        place = _at(path) | {"offset": offset, "final": offset + len(piece) == len(data)}
        text = base64.b64encode(piece).decode()
        reply = link.request("fs_write", text=text, encoding="base64", **place)
        advance(len(piece))
    return str(reply["path"])


def _at(path: str) -> Message:
    if not is_on_card(path):
        return {"path": path}
    if not (path.lower() + "/").startswith(tuple(folder + "/" for folder in CARD_FOLDERS)):
        raise UserError(f"Of the card, only {' and '.join(CARD_FOLDERS)} can be reached.")
    return {"path": path, "card": True}


def _copy(link: Link, path: str, file: IO[bytes], advance: Advance) -> int:
    """Starts again if the firmware changes the file's size meanwhile."""
    request = {"type": "fs_read", "encoding": "base64"} | _at(path)
    for _ in range(MAX_READ_TRIES):
        page = first = link.request("fs_read", encoding="base64", **_at(path))
        while page.get("size") == first["size"]:
            advance(file.write(base64.b64decode(page["text"])))
            if page["eof"]:
                return file.tell()
            page = link.exchange(request | {"offset": file.tell()})
        advance(-file.tell())
        file.truncate(file.seek(0))
    raise UserError(f"{path} keeps changing. Try again once the device is idle.")
