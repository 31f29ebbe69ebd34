"""Keeps whatever looks like a key, and was typed into a chat, out of a backup."""

import gzip
import io
import json
import re
import runpy
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from tabclaw.backups import FLASH, Content
from tabclaw.paths import TREE

CHATS = ("/flash/chats/", "/sdcard/chats/")
_MEMORY = "/flash/memory/"  # It may hold a key from a chat that is gone.
_USER_LINE = b'{"role":"user"'
_CUT_SHORT = re.compile(rb"[\w+/=.:-]{8,}(?=" + "…".encode() + b")")  # As in a chat's title.
_GZIP_HEAD_BYTES = 10


def blank(files: dict[str, Content]) -> list[str]:
    """Overwrites each key with as many stars, so that offsets hold. Gives the paths changed."""
    secrets_in = runpy.run_path(str(TREE / "system/keylike.py"))["secrets_in"]
    keys = {key.encode() for text in _told(files) for key in secrets_in(text)}
    changed = []
    for path in sorted(files) if keys else ():
        if path.startswith((FLASH, *CHATS)):
            data = _unpacked(path, files[path])
            if (clean := _blanked(data, keys)) != data:
                files[path] = Content.of(partial(io.BytesIO, _packed(files[path], path, clean)))
                changed.append(path)
    return changed


def _told(files: dict[str, Content]) -> Iterator[str]:
    for path, content in files.items():
        if path.startswith(_MEMORY) and path.endswith(".md"):
            yield _unpacked(path, content).decode(errors="replace")
        elif path.startswith(CHATS):
            for line in _unpacked(path, content).split(b"\n"):
                if line.startswith(_USER_LINE):
                    try:
                        yield str(json.loads(line)["content"])
                    except (ValueError, KeyError):  # A power cut tore it.
                        yield line.decode(errors="replace")


def _blanked(data: bytes, keys: set[bytes]) -> bytes:
    def start_of_key(found: re.Match[bytes]) -> bytes:
        word = found[0]
        for key in keys:
            if (at := word.find(key[:8])) >= 0 and key.startswith(word[at:]):
                return word[:at].ljust(len(word), b"*")
        return word

    for key in sorted(keys, key=len, reverse=True):
        data = data.replace(key, b"*" * len(key))
    return _CUT_SHORT.sub(start_of_key, data) if "…".encode() in data else data


def _unpacked(path: str, content: Content) -> bytes:
    with content.open() as file:
        data = file.read()
    if _is_packed(path):
        with suppress(gzip.BadGzipFile, EOFError, zlib.error):
            return gzip.decompress(data)
    return data


def _packed(old: Content, path: str, data: bytes) -> bytes:
    if not _is_packed(path):
        return data
    with old.open() as file:  # The device reads a pack's age from its head.
        return file.read(_GZIP_HEAD_BYTES) + gzip.compress(data)[_GZIP_HEAD_BYTES:]


def _is_packed(path: str) -> bool:
    return path.startswith(CHATS) and path.endswith(".gz")
