"""A ZIP archive that nobody has vouched for, and how a skill is unpacked from it."""

import asyncio
import binascii
import io
import struct
from typing import Any

import deflate

from firmware.features.skills.skill import DOCUMENT
from system import files, text
from system.errors import Failure, storage_full

MAX_UNPACKED_BYTES = 512 * 1024
MAX_MEMBERS = 200
MAX_FILES = 64
MAX_PATH_BYTES = 120
MAX_PATH_DEPTH = 5
_SPARE_BYTES = 64 * 1024  # Of the flash, left for settings and conversations.
_BLOCK_BYTES = 4096
_END, _END_FIELDS = b"PK\x05\x06", "<10sHII"
_MEMBER, _MEMBER_FIELDS = b"PK\x01\x02", "<8sHH4sIIIHHH6sHI"
_LOCAL_FIELDS = "<26sHH"
_STORED, _DEFLATED, _ENCRYPTED = 0, 8, 1
_TYPE_BITS, _SYMLINK = 0xF000, 0xA000


class _Member:
    def __init__(self, data: bytes, at: int) -> None:
        start, flags, self.method, _, self.crc, _, self.size, *rest = _unpack(
            _MEMBER_FIELDS, data, at
        )
        name_bytes, extra_bytes, comment_bytes, _, mode, self.offset = rest
        if not start.startswith(_MEMBER):
            raise _damaged()
        at += struct.calcsize(_MEMBER_FIELDS)
        self.next = at + name_bytes + extra_bytes + comment_bytes
        self.path = safe_path(data[at : at + name_bytes])
        self.is_plain = self.method in (_STORED, _DEFLATED) and not flags & _ENCRYPTED
        self.is_link = mode & _TYPE_BITS == _SYMLINK


async def unpack(data: bytes, folder: str, name: str) -> str:
    """Writes the folder that holds SKILL.md, and returns that folder's name, if it has one.

    `name` picks among several.
    """
    members = _members(data)
    root = _root([member.path for member in members], name)
    members = [member for member in members if member.path.startswith(root)]
    check_fits([(member.path[len(root) :], member.size) for member in members])
    for member in members:
        if member.is_link or not member.is_plain:
            shown = text.one_line(member.path[len(root) :], 80)
            raise Failure("bad_archive", f"“{shown}” is a link, encrypted, or not deflated.")
    for member in members:
        path = f"{folder}/{member.path[len(root) :]}"
        files.make_folders(path.rpartition("/")[0])
        await _extract(data, member, path)
    return root.rstrip("/").rpartition("/")[2]


def _members(data: bytes) -> list[_Member]:
    """Its files, without the hidden ones that archivers add."""
    _, count, _, at = _unpack(_END_FIELDS, data, data.rfind(_END))
    if count > MAX_MEMBERS:
        raise Failure("too_large", f"the archive has over {MAX_MEMBERS} members.")
    members = []
    for _ in range(count):
        member = _Member(data, at)
        at = member.next
        if not is_hidden(member.path):
            members.append(member)
    return members


def is_hidden(path: str) -> bool:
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


async def _extract(data: bytes, member: _Member, path: str) -> None:
    """Writes no more than the member says that it holds, whatever it inflates to."""
    _, name_bytes, extra_bytes = _unpack(_LOCAL_FIELDS, data, member.offset)
    stream: Any = io.BytesIO(data)
    stream.seek(member.offset + struct.calcsize(_LOCAL_FIELDS) + name_bytes + extra_bytes)
    if member.method == _DEFLATED:
        stream = deflate.DeflateIO(stream, deflate.RAW, 15)
    crc = 0
    files.claim(path, member.size)
    with open(path, "wb") as file:
        for done in range(0, member.size, _BLOCK_BYTES):
            try:
                block = stream.read(min(_BLOCK_BYTES, member.size - done))
            except (OSError, EOFError):
                raise _damaged()
            crc = binascii.crc32(block, crc)
            file.write(block)
            await asyncio.sleep_ms(0)
    if crc != member.crc:
        raise _damaged()


def _unpack(fields: str, data: bytes, at: int) -> tuple[Any, ...]:
    if not 0 <= at <= len(data) - struct.calcsize(fields):
        raise _damaged()
    return struct.unpack_from(fields, data, at)


def _damaged() -> Failure:
    return Failure("bad_archive", "it is damaged or cut short.")
