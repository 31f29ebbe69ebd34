"""Unpacks a ZIP archive that nobody has vouched for, with no way out of its folder."""

import asyncio
from typing import IO, TYPE_CHECKING

from system import files, text, zip_reader
from system.errors import Failure

if TYPE_CHECKING:
    Listing = list[tuple[str, zip_reader.Member]]

_BLOCK_BYTES = 4096


def listing(archive: IO[bytes], max_members: int) -> Listing:
    """Each file with its path, but for those that are hidden."""
    members = [(safe_path(each.name), each) for each in zip_reader.members(archive, max_members)]
    return [(path, member) for path, member in members if not is_litter(path)]


def under(root: str, members: Listing) -> Listing:
    """`root` is empty, or ends in a slash."""
    return [(path[len(root) :], member) for path, member in members if path.startswith(root)]


def is_litter(path: str) -> bool:
    """Whether it is one of the hidden files that archivers add."""
    return any(part[:1] in "." or part == "__MACOSX" for part in path.split("/"))


def safe_path(raw: bytes) -> str:
    try:
        path = raw.replace(b"\\", b"/").decode()
    except UnicodeError:
        raise Failure("bad_archive", "a name in it is not UTF-8.")
    parts = path.split("/")
    if not parts[0] or ".." in parts or ":" in path or min(path) < " ":
        raise _bad(path, "leads out of its folder")
    return "/".join([part for part in parts if part != "."])


def check_paths(paths: list[str], max_bytes: int, max_depth: int) -> None:
    known = set(paths)
    for path in paths:
        if len(path.encode()) > max_bytes or path.count("/") >= max_depth:
            raise _bad(path, f"has over {max_bytes} bytes or {max_depth} levels")
        while path := path.rpartition("/")[0]:
            if path in known:
                raise _bad(path, "is both a file and a folder")


def check_plain(members: Listing) -> None:
    for path, member in members:
        if member.is_link or not member.is_plain:
            raise _bad(path, "is a link, encrypted, or not deflated")


async def extract(archive: IO[bytes], members: Listing, folder: str) -> None:
    check_plain(members)
    for path, member in members:
        path = f"{folder}/{path}"
        files.make_folders(path.rpartition("/")[0])
        files.claim(path, member.size)
        with open(path, "wb") as file:
            for block in member.blocks(archive, _BLOCK_BYTES):
                file.write(block)
                await asyncio.sleep_ms(0)


def _bad(path: str, fault: str) -> Failure:
    return Failure("bad_archive", f"“{text.one_line(path, 80)}” {fault}.")
