"""A backup is a ZIP file: backup.json, and the device's files under flash/ and sdcard/."""

import hashlib
import json
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any, Self

from tabclaw.errors import UserError
from tabclaw.transfer import FLASH_BYTES

FORMAT = 2
FLASH, CARD = "/flash/", "/sdcard/"
_FACTS = "backup.json"
_MAX_FACTS_BYTES = 1024 * 1024
_BLOCK_BYTES = 1024 * 1024
# What format 1 did not say of itself.
FORMAT_1_FACTS: dict[str, Any] = {
    "system_files": [["/flash/system/jobs", ".json"], ["/flash/system/apps", ".state.json"]],
    "left_out": [],
    "missing": [
        "What release 0.1.0 cannot back up: the SD card, the model and speech services, "
        "apps' permissions and approvals given “Always”"
    ],
}


@dataclass(frozen=True)
class Content:
    """A file's bytes, which stay on disk: a card may hold more than the computer's memory."""

    open: Callable[[], IO[bytes]]
    size: int
    digest: str

    @classmethod
    def of(cls, open: Callable[[], IO[bytes]]) -> Self:
        digest, size = hashlib.sha256(), 0
        with open() as file:
            while block := file.read(_BLOCK_BYTES):
                digest.update(block)
                size += len(block)
        return cls(open, size, digest.hexdigest())


@dataclass
class Backup:
    facts: dict[str, Any]  # As docs/reference/storage.md lists them.
    files: dict[str, Content]  # By their paths on the device.

    @property
    def size(self) -> int:
        return sum(content.size for content in self.files.values())


def save(backup: Backup, path: Path) -> None:
    """Leaves an earlier file of that name as it is, unless the new one is complete."""
    draft = path.with_name(path.name + ".part")
    try:
        draft.touch(mode=0o600)  # Conversations are private.
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
            facts = backup.facts | {"version": FORMAT}
            archive.writestr(_FACTS, json.dumps(facts, indent=1))
            for name, content in sorted(backup.files.items()):
                is_huge = content.size > zipfile.ZIP64_LIMIT // 2
                with content.open() as file, archive.open(name[1:], "w", force_zip64=is_huge) as to:
                    shutil.copyfileobj(file, to)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def opened(path: Path) -> Iterator[Backup]:
    """Reads and checks all of it first, so that a damaged one changes nothing on the device."""
    with ExitStack() as stack:
        try:
            backup = _read(stack.enter_context(zipfile.ZipFile(path)), path)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
            raise UserError(f"{path} is damaged, or is not a backup: {error}.") from error
        yield backup


def _read(archive: zipfile.ZipFile, path: Path) -> Backup:
    # One that was unpacked and zipped again may have gained a folder around it.
    name = min((n for n in archive.namelist() if n.split("/")[-1] == _FACTS), key=len, default="")
    if not name:
        raise ValueError(f"it has no {_FACTS}")
    with archive.open(name) as file:
        facts = _checked(json.loads(file.read(_MAX_FACTS_BYTES)), path)
    top = name.removesuffix(_FACTS)
    members = {}
    for member in archive.infolist():
        parts = [part for part in member.filename.removeprefix(top).split("/") if part != "."]
        place = "/" + "/".join(parts)
        if member.filename.startswith(top) and place.startswith((FLASH, CARD)):
            if ".." in parts:
                raise ValueError(f"it names {member.filename}")
            if not member.is_dir():
                members[place] = member
    if sum(m.file_size for place, m in members.items() if place.startswith(FLASH)) > FLASH_BYTES:
        raise UserError(f"{path} holds more than the device's flash does.")
    return Backup(facts, {p: Content.of(partial(archive.open, m)) for p, m in members.items()})


def _checked(facts: object, path: Path) -> dict[str, Any]:
    if not isinstance(facts, dict) or not isinstance(facts.get("settings"), dict):
        raise ValueError(f"its {_FACTS} has no settings")
    if facts.get("version") == 1:
        return facts | FORMAT_1_FACTS
    if facts.get("version") != FORMAT:
        raise UserError(f"{path} has a format that this tabclaw does not read. Upgrade tabclaw.")
    if not all(isinstance(facts.get(key), list) for key in FORMAT_1_FACTS):
        raise ValueError(f"its {_FACTS} does not say what it holds")
    if not all(isinstance(each, list) and len(each) == 2 for each in facts["system_files"]):
        raise ValueError(f"its {_FACTS} does not say what it holds")
    return facts
