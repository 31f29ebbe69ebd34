"""A skill's files before they are installed: what they may be, and how a ZIP gives them."""

from typing import IO, TYPE_CHECKING, Protocol

from firmware.features.skills.skill import DOCUMENT
from system import files, text, zip_folder, zip_reader
from system.errors import Failure
from system.pacing import Pacer

if TYPE_CHECKING:

    class Package(Protocol):
        name: str  # Of the folder that it came in, if any.
        sizes: list[tuple[str, int]]  # Of each file, by its path.

        async def write(self, paths: list[str], folder: str) -> None: ...


MAX_MEMBERS = 1000
MAX_FILES = 300
MAX_BYTES = 16 * 1024 * 1024
MAX_FLASH_FILES = 64
MAX_FLASH_BYTES = 512 * 1024
MAX_PATH_BYTES = 120
MAX_PATH_DEPTH = 8
_SPARE_BYTES = 64 * 1024  # Of the flash, left for settings and conversations.
_BLOCK_BYTES = 4096


class Zipped:
    """The folder that holds SKILL.md, in an archive that nobody has vouched for."""

    def __init__(self, archive: IO[bytes], members: zip_folder.Listing, wanted: str) -> None:
        root = _root([path for path, _ in members], wanted)
        self._archive = archive
        self._members = zip_folder.under(root, members)
        self.name = root.rstrip("/").rpartition("/")[2]
        self.sizes = [(path, member.size) for path, member in self._members]

    async def write(self, paths: list[str], folder: str) -> None:
        chosen = [each for each in self._members if each[0] in paths]
        await zip_folder.extract(self._archive, chosen, folder)


class Lone:
    """Just a SKILL.md."""

    def __init__(self, document: bytes) -> None:
        self._document = document
        self.name = ""
        self.sizes = [(DOCUMENT, len(document))]

    async def write(self, paths: list[str], folder: str) -> None:
        files.write_atomic(f"{folder}/{DOCUMENT}", self._document)


async def opened(archive: IO[bytes], wanted: str) -> Zipped:
    """`wanted` picks among several skills."""
    members, pacer = [], Pacer()
    for member in zip_reader.members(archive, MAX_MEMBERS):
        if not zip_folder.is_litter(path := zip_folder.safe_path(member.name)):
            members.append((path, member))
        await pacer.rest()
    return Zipped(archive, members, wanted)


def check_fits(sizes: list[tuple[str, int]]) -> None:
    """Raises unless a skill may have files of these paths and sizes."""
    if len(sizes) > MAX_FILES or sum([size for _, size in sizes]) > MAX_BYTES:
        raise Failure("too_large", f"a skill has at most {MAX_FILES} files and {MAX_BYTES} bytes.")
    zip_folder.check_paths([path for path, _ in sizes], MAX_PATH_BYTES, MAX_PATH_DEPTH)


def fits_flash(sizes: list[tuple[str, int]]) -> bool:
    total = sum([size for _, size in sizes])
    is_small = len(sizes) <= MAX_FLASH_FILES and total <= MAX_FLASH_BYTES
    needed = total + len(sizes) * _BLOCK_BYTES + _SPARE_BYTES
    return is_small and needed <= files.free_bytes("/flash")


def needs_card(what: str) -> Failure:
    advice = "Insert one that is FAT32, and try again. Tell the user."
    return Failure("no_card", f"{what}, so it needs an SD card.", advice)


def _root(paths: list[str], name: str) -> str:
    ending = "/" + DOCUMENT.lower()
    roots = [path[: -len(DOCUMENT)] for path in paths if ("/" + path.lower()).endswith(ending)]
    if not roots:
        raise Failure("bad_archive", f"it has no {DOCUMENT}.")
    top = min([root.count("/") for root in roots])
    named = [root for root in roots if ("/" + root).endswith(f"/{name}/")]
    roots = named or [root for root in roots if root.count("/") == top]
    if len(roots) > 1:
        listed = text.one_line(", ".join(roots), 600)
        raise Failure("ambiguous", f"it holds several skills ({listed}). Give the name of one.")
    return roots[0]
