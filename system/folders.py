"""Whole folders: what is in one, and how another takes its place in spite of a power cut."""

import asyncio
import os
from typing import Iterator

from system import files

_REPLACED = ".old"
_IS_FOLDER = 0x4000


def walk(folder: str) -> Iterator[tuple[str, int]]:
    """The path from there and the size of each file that is not hidden, in no order."""
    waiting = [""]
    while waiting:
        inner = waiting.pop()
        entries = os.ilistdir(f"{folder}/{inner}".rstrip("/"))  # type: ignore[attr-defined]
        for name, kind, _, size in list(entries):
            if is_hidden(name):
                continue
            if kind == _IS_FOLDER:
                waiting.append(inner + name + "/")
            else:
                yield inner + name, size


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name.endswith("~") or name == "__pycache__"


def swap(draft: str, folder: str) -> None:
    """Makes `draft` the folder, and any old folder the draft, which the caller removes.

    After a power cut, `recover` leaves the old one or the new.
    """
    old = files.temporary(folder + _REPLACED)
    files.remove_tree(old)
    if files.exists(folder):
        os.rename(folder, old)
    try:
        files.replace(draft, folder)
        if files.exists(old):
            os.rename(old, draft)
    finally:
        _settle(old, folder)


def remove(folder: str) -> None:
    """All at once, as far as any reader can tell."""
    gone = files.temporary(folder + ".gone")
    files.remove_tree(gone)
    os.rename(folder, gone)
    files.remove_tree(gone)
    files.announce(folder)


async def remove_slowly(folder: str) -> None:
    """A file at a time, so that other tasks have their turns."""
    for path, _ in walk(folder):
        os.remove(f"{folder}/{path}")
        await asyncio.sleep_ms(0)
    files.remove_tree(folder)


def recover(parent: str) -> None:
    """Ends each swap that was cut short in `parent`, and clears away the drafts."""
    draft, replaced = files.temporary(""), files.temporary(_REPLACED)
    for name in os.listdir(parent):
        path = f"{parent}/{name}"
        if name.endswith(replaced):
            _settle(path, path[: -len(replaced)])
        elif name.endswith(draft):
            files.remove_tree(path)


def _settle(old: str, folder: str) -> None:
    if files.exists(old) and not files.exists(folder):
        files.replace(old, folder)
    files.remove_tree(old)
