"""The digests of an app's files, which are slow to read. Those of the latest app are kept."""

import binascii
import hashlib
from typing import Iterator

from system import files
from system.pacing import Pacer

_known: dict[str, bytes] = {}  # By path.
_changes = 0


def fresh(path: str) -> bytes:
    return list(_steps(path))[-1]


def of(folder: str, paths: list[str]) -> dict[str, bytes]:
    found = {path: _known.get(f"{folder}/{path}") or fresh(f"{folder}/{path}") for path in paths}
    keep(folder, found)
    return found


async def in_steps(folder: str, paths: list[str]) -> dict[str, bytes]:
    """The same, while other tasks have their turns. It may miss what they change meanwhile."""
    found, pacer, changes = {}, Pacer(), _changes
    for path in paths:
        known = _known.get(f"{folder}/{path}")
        for digest in [known] if known else _steps(f"{folder}/{path}"):
            found[path] = digest
            await pacer.rest()
    if changes == _changes:
        keep(folder, found)
    return found


def keep(folder: str, digests: dict[str, bytes]) -> None:
    _known.clear()
    _known.update({f"{folder}/{path}": digest for path, digest in digests.items()})


def _steps(path: str) -> Iterator[bytes]:
    """Empty after each block, and at last the digest."""
    so_far = hashlib.sha256()
    with open(path, "rb") as file:
        while block := file.read(4096):
            so_far.update(block)
            yield b""
    yield binascii.hexlify(so_far.digest())


def _notice(path: str, only_grew: bool) -> None:
    global _changes
    if path.startswith("/flash/apps"):
        _changes += 1
        for each in [each for each in _known if each.startswith(path)]:
            del _known[each]


files.watch(_notice)
