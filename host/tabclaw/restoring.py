"""Makes a device hold what a backup does. Only what differs is written, so a second try resumes.

A flash that is nearly full cannot hold both the old files and the new. So the computer keeps the
old ones meanwhile, and puts them back if the device refuses one of the new.
"""

import base64
import hashlib
import io
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from tabclaw import backing_up, transfer
from tabclaw.backing_up import DRAFT, SYSTEM
from tabclaw.backups import CARD, FLASH, Backup, Content
from tabclaw.errors import UserError
from tabclaw.link import REPLY_TIMEOUT_S, DeviceError, Link, LinkError, Message
from tabclaw.restarting import reconnect

MAX_TRIES = 10
_BLOCK_BYTES = 4096
_DATA_BYTES = 4088  # Of a block, on average: the rest links it to others.
_INLINE_BYTES = 512  # A file this small lives in its folder's blocks.
_ROOMY_BYTES = 64 * 1024
_META = re.compile(r"/flash/chats/(\d+)\.meta\.json")
_GO_ON = "Run the same command again, and it goes on from there."


@dataclass
class Plan:
    """What a restore would change."""

    writes: dict[str, Content]
    removals: list[str]
    sizes: dict[str, int]  # Of the files that the device has.
    skipped: list[str]  # The backup's files for which this firmware has no place.
    is_roomy: bool  # The old files can stay until the new ones are in.


def add_moved_conversations(link: Link, backup: Backup) -> None:
    """Release 0.1.0's backups point to files on the card, which the device may have packed since.

    The packs do not outlast the restore, so those files are made again from them.
    """
    device = backing_up.describe(link)
    if backup.facts.get("card") or backup.facts.get("mac") != link.request("hello")["mac"]:
        return
    has_card = device["card"]["state"] == "ready"
    on_card = backing_up.sizes(link, [CARD + "chats"]) if has_card else {}
    for path, content in list(backup.files.items()):
        found = _META.fullmatch(path)
        if found and (moved_to := _moved_to(content)) and moved_to not in on_card:
            runs: list[bytes] = []
            id = int(found[1])
            while text := link.request("backup", op="packed", id=id, offset=len(runs))["text"]:
                runs.append(base64.b64decode(text))
            if runs:
                backup.files[moved_to] = Content.of(partial(io.BytesIO, b"".join(runs)))


def plan(link: Link, backup: Backup, compares_contents: bool = True) -> Plan:
    """Raises UserError if the backup cannot fit. A first look may go by sizes alone."""
    device = backing_up.describe(link)
    wanted = {p: each for p, each in backup.files.items() if _has_place(p, device, backup)}
    on_card = [path for path in wanted if path.startswith(CARD)]
    if on_card and device["card"]["state"] != "ready":
        raise UserError(
            f"{len(on_card):,} of the backup's files belong on an SD card, and the device has "
            "none that it can use. Put one in, formatted as FAT32."
        )
    spelt = {path.lower(): path for path in on_card}  # The card ignores letter case.
    found = backing_up.sizes(link, ["/flash", *(device["card_folders"] if on_card else ())])
    sizes = {spelt.get(path.lower(), path): size for path, size in found.items()}
    same = {path: each.size for path, each in wanted.items() if sizes.get(path) == each.size}
    if compares_contents:
        now = backing_up.digests(link, same)
        same = {path: size for path, size in same.items() if now[path] == wanted[path].digest}
    writes = {path: each for path, each in wanted.items() if path not in same}
    removals = sorted(path for path in sizes.keys() - wanted.keys() if _is_ruled(path, backup))
    skipped = sorted(backup.files.keys() - wanted.keys())
    _require_room(device, writes, {p: sizes[p] for p in [*writes, *removals] if p in sizes})
    most = sum(_blocks(each.size) + 2 for p, each in writes.items() if p.startswith(FLASH))
    is_roomy = most * _BLOCK_BYTES + _ROOMY_BYTES < device["free_bytes"]
    is_in_the_way = _folders(writes) & sizes.keys() or _folders(removals) & writes.keys()
    return Plan(writes, removals, sizes, skipped, is_roomy and not is_in_the_way)


class Restore:
    """One restore, which outlasts the device's restarts. The old files wait in `folder`."""

    def __init__(self, link: Link, backup: Backup, folder: Path) -> None:
        self.link = link
        self.removed: set[str] = set()
        self._backup = backup
        self._folder = folder
        self._mac = link.request("hello")["mac"]
        self._was_whole = not link.request("restore", op="preview")["unfinished"]
        self._old: dict[str, Content | None] = {}

    def run(self) -> None:
        """Leaves `link` open, on the device as it has started normally."""
        for _ in range(MAX_TRIES):
            try:
                self._restart("begin")
                self._try()
                return
            except (LinkError, DeviceError) as error:
                if isinstance(error, DeviceError) and error.code != "not_restoring":
                    raise
            try:
                self._reconnect(None)
            except LinkError as error:
                raise UserError(f"The restore was cut off. {error} {_GO_ON}") from error
        raise UserError(f"The restore was cut off {MAX_TRIES} times. {_GO_ON}")

    def _try(self) -> None:
        try:
            todo = plan(self.link, self._backup)
            self._keep_old(todo)
            self._apply(todo)
            self._restart("finish", settings=self._backup.facts["settings"])
        except LinkError:
            raise
        except UserError as error:
            if isinstance(error, DeviceError) and error.code == "not_restoring":
                raise
            is_undone = self._undo() and self._was_whole
            self._restart("cancel", undone=is_undone)
            if is_undone:
                raise UserError(f"The backup was not restored. {error} Nothing was changed.")
            raise UserError(f"The restore is not finished. {error} {_GO_ON}") from error

    def _keep_old(self, todo: Plan) -> None:
        paths = [path for path in [*todo.writes, *todo.removals] if path not in self._old]
        held = [path for path in paths if path in todo.sizes and not path.endswith(DRAFT)]
        old: dict[str, Content | None] = dict.fromkeys(paths)
        with transfer.progress("Preparing", sum(todo.sizes[path] for path in held)) as advance:
            old |= {path: backing_up.fetch(self.link, path, self._folder, advance) for path in held}
        self._old |= old

    def _apply(self, todo: Plan) -> None:
        """The card comes first: if it is pulled, the flash is still as it was."""
        self.removed |= {path for path in todo.removals if not path.endswith(DRAFT)}
        on_flash = sorted(path for path in todo.writes if path.startswith(FLASH))
        starts = {path: self._kept_bytes(path, todo) for path in on_flash}
        removals = [p for p in todo.removals if p.removesuffix(DRAFT) not in todo.writes]
        removals += [p + DRAFT for p in on_flash if p + DRAFT in todo.sizes and not starts[p]]
        total = sum(each.size for each in todo.writes.values()) - sum(starts.values())
        with transfer.progress("Restoring", total) as advance:
            for path in sorted(todo.writes.keys() - on_flash):
                self._write(path, todo.writes[path], 0, advance)
            if not todo.is_roomy:
                self._remove(removals + [path for path in on_flash if path in todo.sizes])
            for path in on_flash:
                self._write(path, todo.writes[path], starts[path], advance)
            self._remove(removals if todo.is_roomy else [])

    def _undo(self) -> bool:
        """Whether every file is again as it was."""
        try:
            sizes = backing_up.sizes(self.link, ["/flash"])
            if any(path.startswith(CARD) for path in self._old):
                sizes |= backing_up.sizes(self.link, backing_up.describe(self.link)["card_folders"])
            sizes = {path.lower() if path.startswith(CARD) else path: sizes[path] for path in sizes}
            found = {p: sizes.get(p.lower() if p.startswith(CARD) else p) for p in self._old}
            now = backing_up.digests(self.link, {p: n for p, n in found.items() if n is not None})
            changed = {p: old for p, old in self._old.items() if now.get(p) != (old and old.digest)}
            self._remove(path for path in changed if path in now)
            total = sum(old.size for old in changed.values() if old)
            with transfer.progress("Undoing", total) as advance:
                for path, old in changed.items():
                    if old:
                        self._write(path, old, 0, advance)
        except DeviceError as error:
            if error.code == "not_restoring":
                raise
            return False
        return True

    def _kept_bytes(self, path: str, todo: Plan) -> int:
        """How much of the file had arrived when an earlier try was cut off."""
        size = todo.sizes.get(path + DRAFT, 0)
        if not 0 < size <= todo.writes[path].size:
            return 0
        with todo.writes[path].open() as file:
            start = hashlib.sha256(file.read(size)).hexdigest()
        is_same = backing_up.digests(self.link, {path + DRAFT: size})[path + DRAFT] == start
        return size if is_same else 0

    def _write(self, path: str, content: Content, offset: int, advance: transfer.Advance) -> None:
        with content.open() as file:
            file.seek(offset)
            is_final = False
            while not is_final:
                piece = file.read(transfer.WRITE_BYTES)
                is_final = offset + len(piece) >= content.size
                place: Message = {"path": path, "offset": offset, "final": is_final}
                text = base64.b64encode(piece).decode()
                self.link.request("restore", op="write", text=text, encoding="base64", **place)
                offset += len(piece)
                advance(len(piece))

    def _remove(self, paths: Iterable[str]) -> None:
        for path in paths:
            self.link.request("restore", op="remove", path=path)

    def _restart(self, op: str, **fields: object) -> None:
        boot_id = self.link.request("hello")["boot_id"]
        if self.link.request("restore", REPLY_TIMEOUT_S, op=op, **fields).get("restarting", True):
            self._reconnect(boot_id)

    def _reconnect(self, old_boot_id: str | None) -> None:
        self.link.close()
        self.link = reconnect(self.link.port, old_boot_id)
        if self.link.request("hello")["mac"] != self._mac:
            raise UserError(f"Another device is on {self.link.port} now. Connect the first again.")


def _moved_to(meta: Content) -> str:
    try:
        with meta.open() as file:
            return str(json.load(file)["moved_to"])
    except (ValueError, KeyError, TypeError):
        return ""


def _has_place(path: str, device: Message, backup: Backup) -> bool:
    if path.startswith(SYSTEM):
        return _is_covered(path, device["system_files"]) and _is_ruled(path, backup)
    return path.startswith((FLASH, *(folder + "/" for folder in device["card_folders"])))


def _is_ruled(path: str, backup: Backup) -> bool:
    """Whether the backup would hold it, had it been there. A card may hold another device's."""
    if path.startswith(SYSTEM):
        return _is_covered(path, backup.facts["system_files"])
    return path.startswith(FLASH)


def _is_covered(path: str, declared: list[list[str]]) -> bool:
    folder = path.rpartition("/")[0]
    return any(
        folder == place and path.endswith(str(ending)) if ending else path == place
        for place, ending in declared
    )


def _require_room(device: Message, writes: dict[str, Content], freed: dict[str, int]) -> None:
    """Goes by the least that it can take: only the device can tell if more would fit."""
    needed = [each.size for path, each in writes.items() if path.startswith(FLASH)]
    given_up = [path for path in freed if path.startswith(FLASH)]
    blocks = sum(_blocks(size) for size in needed if size > _INLINE_BYTES)
    blocks -= sum(_blocks(freed[path]) + 1 for path in given_up) + 2 * len(_folders(given_up))
    lacking = {"The device's flash": blocks * _BLOCK_BYTES - device["free_bytes"]}
    on_card = [each.size - freed.get(p, 0) for p, each in writes.items() if p.startswith(CARD)]
    if on_card:
        lacking["The SD card"] = sum(on_card) - device["card"]["free_bytes"]
    for place, count in lacking.items():
        if count > 0:
            raise UserError(f"{place} needs at least {-(-count // 1024):,} KB more for it.")


def _blocks(size: int) -> int:
    return 1 + max(0, size - _BLOCK_BYTES + _DATA_BYTES - 1) // _DATA_BYTES


def _folders(paths: Iterable[str]) -> set[str]:
    return {str(folder) for path in paths for folder in PurePosixPath(path).parents}
