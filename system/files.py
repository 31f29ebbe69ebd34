"""Files that are whole after a power cut, and the reserve that they leave on the flash.

Few files may grow into the reserve, so that a full device can still be set up, ring, end its turn,
pack and delete. A write that takes no more room is never refused.
"""

import binascii
import errno
import os
from typing import TYPE_CHECKING, Callable

from system import jsontext, log
from system.errors import ENOSPC, Failure
from system.ordering import ascending

if TYPE_CHECKING:
    from system.shapes import JsonIn, JsonOut

BOM = b"\xef\xbb\xbf"
RESERVE_BYTES = 96 * 1024
INLINE_BYTES = 512  # LittleFS keeps a file of up to this size in its folder's own blocks.
MAX_UNREADABLE = 4  # Copies of one file. The newest takes the place of the last.
_FLASH = "/flash"
# What a file that starts so must leave free: when it is written whole, and when it is added to.
_MUST_LEAVE = (
    (_FLASH + "/system/apps/", RESERVE_BYTES // 2, RESERVE_BYTES // 2),
    (_FLASH + "/system/", 0, RESERVE_BYTES // 2),
    (_FLASH + "/chats/", 0, RESERVE_BYTES // 2),
    (_FLASH + "/memory/forgotten", 0, 0),
    (_FLASH + "/memory/index/", RESERVE_BYTES // 2, RESERVE_BYTES // 2),
    (_FLASH + "/", RESERVE_BYTES, RESERVE_BYTES),
)
_BLOCK_BYTES = 4096
_DATA_IN_BLOCK = _BLOCK_BYTES - 8  # The rest, on average, points to earlier blocks.
_FOLDER_BYTES = 2 * _BLOCK_BYTES
_IS_FOLDER = 0x4000
_TEMPORARY = ".tmp~"
_ENOTDIR = 20  # MicroPython's errno module has no name for it.
_watchers: list[Callable[[str, bool], None]] = []  # Global, as the file system is.
_surely_free = 0  # The flash's last count, less the most that each write since may have taken.


class FormatError(Failure):
    """A stored file is damaged, or comes from a newer firmware."""


def watch(watcher: Callable[[str, bool], None]) -> Callable[[], None]:
    """It gets the path of each file changed from here, and whether that only grew at its end.

    The flash keeps no times of change, so there is no cheap way to ask afterwards.
    Returns the function that ends the watch, which no watcher may call.
    """
    _watchers.append(watcher)
    return lambda: _watchers.remove(watcher)


def announce(path: str, only_grew: bool = False) -> None:
    for watcher in _watchers:
        watcher(path, only_grew)


def without_bom(data: bytes) -> bytes:
    return data[len(BOM) :] if data.startswith(BOM) else data


def plain_lines(data: bytes) -> bytes:
    """With no BOM, and LF at the end of each line, whatever saved it."""
    return data.replace(BOM, b"").replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def free_bytes(path: str, with_reserve: bool = False) -> int:
    """Counting them walks the whole file system."""
    if path.startswith(_FLASH) and not with_reserve:
        return max(0, _count_flash() - RESERVE_BYTES)
    return _count(path)


def require_room(size: int) -> None:
    """Raises ENOSPC unless the flash has room for `size` more bytes outside its reserve."""
    _require(_footprint(size) + RESERVE_BYTES)


def claim(path: str, new_size: int, is_append: bool = False) -> None:
    """Comes before a write that leaves `path` so large. Raises ENOSPC if it may not be."""
    if path.startswith(_FLASH + "/"):
        claim_growth(path, size(path), new_size, is_append)


def claim_growth(path: str, old_size: int | None, new_size: int, is_append: bool = False) -> None:
    """As `claim`, for one who knows the file's size. Each look-up reads every folder on the way."""
    global _surely_free
    if not path.startswith(_FLASH + "/"):
        return
    growth = _footprint(new_size) - _footprint(old_size or 0)
    if growth > 0 or old_size is None:
        growth += _FOLDER_BYTES if old_size is None else 0  # Its folder may have to split.
        _, if_whole, if_added = next(row for row in _MUST_LEAVE if path.startswith(row[0]))
        if must_leave := if_added if is_append else if_whole:
            _require(growth + must_leave)
        _surely_free -= growth


def _require(needed: int) -> None:
    if _surely_free < needed and _count_flash() < needed:
        raise OSError(ENOSPC)


def _footprint(size: int) -> int:
    return 0 if size <= INLINE_BYTES else (size // _DATA_IN_BLOCK + 1) * _BLOCK_BYTES


def _count_flash() -> int:
    global _surely_free
    _surely_free = _count(_FLASH)
    return _surely_free


def _count(path: str) -> int:
    block_bytes, _, blocks, free_blocks = os.statvfs(path)[:4]
    # LittleFS may count a block twice, so when it is full the difference wraps.
    return block_bytes * free_blocks if 0 <= free_blocks <= blocks else 0


def exists(path: str) -> bool:
    return size(path) is not None


def size(path: str) -> int | None:
    """In bytes, or None when there is no such file."""
    return _facts(path)[1]


def _facts(path: str) -> tuple[int, int | None]:
    """Its mode and size. Each look-up reads every folder on the way."""
    try:
        found = os.stat(path)
        return found[0], found[6]
    except OSError as error:
        if error.errno in (errno.ENOENT, _ENOTDIR):
            return 0, None
        raise


def checksum(path: str) -> int | None:
    """Its CRC-32, or None when there is no such file."""
    if not exists(path):
        return None
    crc = 0
    with open(path, "rb") as file:
        while block := file.read(4096):
            crc = binascii.crc32(block, crc)
    return crc


def is_folder(path: str) -> bool:
    return bool(_facts(path)[0] & _IS_FOLDER)


def is_file(path: str) -> bool:
    mode, length = _facts(path)
    return length is not None and not mode & _IS_FOLDER


def make_folders(path: str) -> None:
    global _surely_free
    if not exists(path):
        make_folders(path.rpartition("/")[0] or "/")
        os.mkdir(path)
        _surely_free -= _FOLDER_BYTES


def remove(path: str) -> None:
    """Removes the file if it is there."""
    if exists(path):
        os.remove(path)
    announce(path)


def remove_tree(path: str) -> None:
    """Removes the file, or the folder and all in it, if it is there."""
    if is_folder(path):
        for name in os.listdir(path):
            remove_tree(f"{path}/{name}")
        os.rmdir(path)
    else:
        remove(path)


def replace(draft: str, path: str) -> None:
    """Renames a finished file into place."""
    os.rename(draft, path)
    announce(path)


def names(folder: str) -> list[str]:
    """Sorted, and without what an interrupted write left behind."""
    return ascending(name for name in os.listdir(folder) if not name.endswith(_TEMPORARY))


def temporary(path: str) -> str:
    """Where the next version of `path` is written before it is renamed into place."""
    return path + _TEMPORARY


def write_atomic(path: str, data: bytes) -> None:
    """Leaves the old contents or the new, whenever power or space runs out."""
    claim(path, len(data))
    draft = temporary(path)

    def write() -> None:
        try:
            with open(draft, "wb") as file:
                file.write(data)
            replace(draft, path)
        except OSError:
            remove(draft)
            raise

    twice_if_full(write)


def overwrite(path: str, data: bytes) -> None:
    """As `write_atomic`, in one commit and not three on the flash, which commits at `close`."""
    old_size = size(path) if path.startswith(_FLASH + "/") else None
    if old_size is None:  # A power cut could leave it empty.
        write_atomic(path, data)
        return
    claim_growth(path, old_size, len(data))

    def write() -> None:
        with open(path, "wb") as file:
            file.write(data)

    twice_if_full(write)
    announce(path)


def twice_if_full(write: Callable[[], None]) -> None:
    """Near full, LittleFS may fail once before it notices the blocks that were freed."""
    try:
        write()
    except OSError as error:
        if error.errno != ENOSPC:
            raise
        write()


def save_record(path: str, version: int, record: JsonOut) -> None:
    """Stores a JSON object with the version of its format."""
    overwrite(path, jsontext.dumps(dict(record, version=version)).encode())


def load_record(path: str, version: int) -> JsonIn | None:
    """What `save_record` stored, or None when there is no such file."""
    if not exists(path):
        return None
    try:
        with open(path, "rb") as file:
            data = without_bom(file.read())
        record: JsonIn = jsontext.loads(data, max_values=len(data))  # All that was once held.
        found = record.pop("version")
        is_newer = found > version
    except (ValueError, KeyError, TypeError, AttributeError):
        raise FormatError("bad_format", f"{path} is damaged")
    if is_newer:
        raise FormatError(
            "bad_format", f"{path} has format {found}; this firmware reads up to {version}"
        )
    return record


def load_or_set_aside(path: str, version: int) -> JsonIn | None:
    """As `load_record`, but a file that cannot be read is kept under another name."""
    try:
        return load_record(path, version)
    except FormatError as error:
        set_aside(path, error.message)
        return None


def set_aside(path: str, why: str) -> None:
    """Keeps a file that cannot be read, beside the earlier ones of its name."""
    kept, count = path + ".unreadable", 1
    while exists(kept) and count < MAX_UNREADABLE:
        count += 1
        kept = f"{path}.{count}.unreadable"
    log.warning(f"{why}; it is kept as {kept}")
    os.rename(path, kept)
