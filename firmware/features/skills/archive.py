"""How a skill is unpacked from a ZIP archive that nobody has vouched for."""

import io

from firmware.features.skills.skill import DOCUMENT
from system import files, text, zip_folder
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
    members = zip_folder.listing(archive, MAX_MEMBERS)
    root = _root([path for path, _ in members], name)
    members = zip_folder.under(root, members)
    check_fits([(path, member.size) for path, member in members])
    await zip_folder.extract(archive, members, folder)
    return root.rstrip("/").rpartition("/")[2]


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
    zip_folder.check_paths([path for path, _ in sizes], MAX_PATH_BYTES, MAX_PATH_DEPTH)
    if total + len(sizes) * _BLOCK_BYTES + _SPARE_BYTES > files.free_bytes("/flash"):
        raise storage_full()
