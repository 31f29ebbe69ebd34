"""claw.files: a folder that only this app reads and writes."""

import asyncio
import binascii
import os
from typing import TYPE_CHECKING

from apps.runtime import checks, places, writing
from apps.runtime.services.pace import Pace
from system import files, text
from system.errors import explain

if TYPE_CHECKING:
    from apps.runtime.run import Run

MAX_FILE_BYTES = 64 * 1024
MAX_FOLDER_BYTES = 256 * 1024
MAX_FILES = 32
MAX_NAME_BYTES = 64

_changing = asyncio.Lock()  # An open app shares its folder with its scheduled runs.


class ClawFiles:
    """One run's use of the folder. Bytes travel as base64."""

    CALLS = ("read", "read_bytes", "write", "write_bytes", "append", "exists", "list", "delete")

    def __init__(self, run: Run) -> None:
        self._run = run
        self._pace = Pace(burst=128, then_every_ms=1000)  # In blocks, as each wears the flash.

    def read(self, name: object) -> str:
        return text.decode(files.without_bom(self._read(name)))

    def read_bytes(self, name: object) -> str:
        return binascii.b2a_base64(self._read(name)).decode()

    async def write(self, name: object, text: object) -> None:
        await self._change(name, _encoded(text))

    async def write_bytes(self, name: object, data: str) -> None:
        await self._change(name, binascii.a2b_base64(data))

    async def append(self, name: object, text: object) -> None:
        await self._change(name, _encoded(text), is_added=True)

    def exists(self, name: object) -> bool:
        return files.exists(self._path(name))

    def list(self) -> "list[str]":
        return files.names(self._folder) if files.exists(self._folder) else []

    async def delete(self, name: object) -> None:
        if self.exists(name):
            await self._change(name, None)

    @property
    def _folder(self) -> str:
        if not self._run.is_stored:
            raise OSError("only an app has files. A script has claw.state")
        return places.written_by(self._run)

    def _path(self, name: object) -> str:
        plain = checks.text(name, "a file's name", MAX_NAME_BYTES)
        if not plain or "/" in plain or plain.startswith("."):
            raise ValueError("a file's name is not empty, has no slash and starts with no dot")
        return places.within(self._folder, plain)

    def _read(self, name: object) -> bytes:
        if not self.exists(name):
            raise OSError(f"the app has not written {name}")
        with open(self._path(name), "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        _check_size(len(data))  # A computer may have put it there.
        return data

    async def _change(self, name: object, data: bytes | None, is_added: bool = False) -> None:
        size = len(data or b"")
        self._path(name)
        _check_size(size)
        await self._pace.wait(1 + size // writing.BLOCK_BYTES)
        async with _changing:
            try:
                await self._spare_the_real_files()
                path = self._path(name)
                if data is None:
                    files.remove(path)
                    return
                kept = (files.size(path) or 0) if is_added else 0
                self._make_room(str(name), kept + size)
                await (_append if kept else _write)(path, data)
            except OSError as error:
                raise OSError(explain(error).message)

    def _make_room(self, name: str, size: int) -> None:
        _check_size(size)
        files.make_folders(self._folder)
        entries = os.ilistdir(self._folder)  # type: ignore[attr-defined]
        others = [entry[3] for entry in entries if entry[0] not in (name, files.temporary(name))]
        if len(others) >= MAX_FILES or sum(others) + size > MAX_FOLDER_BYTES:
            raise ValueError(f"an app has at most {MAX_FILES} files, of {MAX_FOLDER_BYTES} bytes")

    async def _spare_the_real_files(self) -> None:
        """A trial run changes a copy of them, as it does of its state."""
        scratch = self._run.scratch_state
        if scratch is not None and "has_files" not in scratch:
            copy = f"{places.ON_TRIAL}/{self._run.name}"
            files.remove_tree(copy)
            files.make_folders(copy)
            for name in self.list():
                await _write(f"{copy}/{name}", self._read(name))
            scratch["has_files"] = True


def _encoded(given: object) -> bytes:
    if not isinstance(given, str):
        raise TypeError("the text must be a string. Use json.dumps, or write_bytes")
    return given.encode()


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise ValueError(f"a file holds at most {MAX_FILE_BYTES} bytes")


async def _write(path: str, data: bytes) -> None:
    steps = writing.in_steps(path, data)
    try:
        for _ in steps:
            await asyncio.sleep_ms(0)
    finally:
        steps.close()


async def _append(path: str, data: bytes) -> None:
    """LittleFS commits at `close`, so a power cut leaves all of the data or none."""
    if len(data) > writing.BLOCK_BYTES:
        with open(path, "rb") as file:
            data = file.read() + data
        await _write(path, data)
        return
    files.claim(path, (files.size(path) or 0) + len(data), is_append=True)
    with open(path, "ab") as added:
        added.write(data)
