"""How a skill is unpacked from a ZIP archive that nobody has vouched for."""

import asyncio
import io

from firmware.features.skills.skill import DOCUMENT
from system import files, text, zip_reader
from system.errors import Failure, storage_full

MAX_UNPACKED_BYTES = 512 * 1024
MAX_MEMBERS = 200
MAX_FILES = 64
MAX_PATH_BYTES = 120
MAX_PATH_DEPTH = 5
_SPARE_BYTES = 64 * 1024  # Of the flash, left for settings and conversations.
_BLOCK_BYTES = 4096


async def unpack(data: bytes, folder: str, name: str) -> str:
    """Writes the folder that holds SKILL.md, and returns that folder's name, if it has one.

    `name` picks among several.
    """
    archive = io.BytesIO(data)
    members = [(safe_path(each.name), each) for each in zip_reader.members(archive, MAX_MEMBERS)]
    members = [(path, member) for path, member in members if not is_hidden(path)]
    root = _root([path for path, _ in members], name)
    members = [(path[len(root) :], member) for path, member in members if path.startswith(root)]
    check_fits([(path, member.size) for path, member in members])
    for path, member in members:
        if member.is_link or not member.is_plain:
            shown = text.one_line(path, 80)
            raise Failure("bad_archive", f"“{shown}” is a link, encrypted, or not deflated.")
    for path, member in members:
        path = f"{folder}/{path}"
        files.make_folders(path.rpartition("/")[0])
        files.claim(path, member.size)
        with open(path, "wb") as file:
            for block in member.blocks(archive, _BLOCK_BYTES):
                file.write(block)
                await asyncio.sleep_ms(0)
    return root.rstrip("/").rpartition("/")[2]


def is_hidden(path: str) -> bool:
    """Archivers add such files."""
    return any(part[:1] in "." or part == "__MACOSX" for part in path.split("/"))


def safe_path(raw: bytes) -> str:
    try:
        path = raw.replace(b"\\", b"/").decode()
    except UnicodeError:
        raise Failure("bad_archive", "a name in it is not UTF-8.")
    parts = path.split("/")
    if not parts[0] or ".." in parts or ":" in path or min(path) < " ":
        raise Failure("bad_archive", f"“{text.one_line(path, 80)}” leads out of its folder.")
    return "/".join([part for part in parts if part != "."])


def _root(paths: list[str], name: str) -> str:
    ending = "/" + DOCUMENT.lower()
    roots = [path[: -len(DOCUMENT)] for path in paths if ("/" + path.lower()).endswith(ending)]
    if not roots:
        raise Failure("bad_archive", f"it has no {DOCUMENT}.")
    top = min([root.count("/") for root in roots])
    named = [root for root in roots if ("/" + root).endswith(f"/{name}/")]
    roots = named or [root for root in roots if root.count("/") == top]
    if len(roots) > 1:
        listed = text.one_line(", ".join(roots), 300)
        raise Failure("ambiguous", f"it holds several skills ({listed}). Give the name of one.")
    return roots[0]


def check_fits(sizes: list[tuple[str, int]]) -> None:
    """Raises unless a skill may have files of these paths and sizes, and the flash has room."""
    total = sum([size for _, size in sizes])
    if len(sizes) > MAX_FILES or total > MAX_UNPACKED_BYTES:
        raise Failure(
            "too_large", f"a skill has at most {MAX_FILES} files and {MAX_UNPACKED_BYTES} bytes."
        )
    for path, _ in sizes:
        shown = text.one_line(path, 80)
        if len(path.encode()) > MAX_PATH_BYTES or path.count("/") >= MAX_PATH_DEPTH:
            limits = f"{MAX_PATH_BYTES} bytes or {MAX_PATH_DEPTH} levels"
            raise Failure("bad_archive", f"the path “{shown}” has over {limits}.")
        if any(other.startswith(path + "/") for other, _ in sizes):
            raise Failure("bad_archive", f"“{shown}” is both a file and a folder.")
    if total + len(sizes) * _BLOCK_BYTES + _SPARE_BYTES > files.free_bytes("/flash"):
        raise storage_full()
