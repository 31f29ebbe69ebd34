"""Files on the device's flash and card, a page at a time, with a progress bar at a terminal."""

import base64
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

from tabclaw.errors import UserError
from tabclaw.link import Link, Message

ROOT = "/flash"
CARD = "/sdcard/"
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


def size(link: Link, path: str) -> int:
    return int(link.request("fs_read", path=path, encoding="base64")["size"])


def entries(link: Link, folder: str, is_recursive: bool) -> Iterator[Message]:
    """Each has `path`, `dir` and `size`. A folder comes before what is in it."""
    listing = link.request("fs_list", path=folder)
    for entry in listing["entries"]:
        path = f"{listing['path']}/{entry['name']}"
        yield {"path": path, "dir": entry["dir"], "size": entry["size"]}
        if entry["dir"] and is_recursive:
            yield from entries(link, path, is_recursive)


def read(link: Link, path: str, advance: Advance = lambda _: None) -> bytes:
    """Starts again if the firmware changes the file's size meanwhile."""
    for _ in range(MAX_READ_TRIES):
        data = bytearray()
        page = first = link.request("fs_read", path=path, encoding="base64")
        while page.get("size") == first["size"]:
            piece = base64.b64decode(page["text"])
            data += piece
            advance(len(piece))
            if page["eof"]:
                return bytes(data)
            more = {"type": "fs_read", "path": path, "encoding": "base64", "offset": len(data)}
            page = link.exchange(more)
        advance(-len(data))
    raise UserError(f"{path} keeps changing. Try again once the device is idle.")


def write(link: Link, path: str, data: bytes, advance: Advance = lambda _: None) -> None:
    """The device keeps the old file until the last piece has arrived."""
    for offset in range(0, max(1, len(data)), WRITE_BYTES):
        piece = data[offset : offset + WRITE_BYTES]
        place: Message = {"path": path, "offset": offset, "final": offset + len(piece) == len(data)}
        place |= {"card": True} if path.startswith(CARD) else {}
        text = base64.b64encode(piece).decode()
        link.request("fs_write", text=text, encoding="base64", **place)
        advance(len(piece))
