"""Reads all that the owner has from a running device, as it stood at one moment."""

import base64
import io
import itertools
import tempfile
import time
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import partial
from pathlib import Path

from tabclaw import chat_keys, transfer
from tabclaw.backups import FORMAT_1_FACTS, Backup, Content
from tabclaw.errors import UserError
from tabclaw.link import REPLY_TIMEOUT_S, DeviceError, Link, Message

SYSTEM = "/flash/system/"
MEDIA = "/sdcard/media"
DRAFT = ".tmp~"
SETTLE_S = 120  # For the device to stop changing its files.
_PAUSE_S = 1.0
_PAGE_BYTES = 12_000
_DIGESTS_AT_ONCE = 30  # The longest paths still fit in one line.
_SLOWEST_BYTES_PER_S = 50_000


class OldFirmware(UserError):
    """The device has release 0.1.0, which gives only some of its files, and cannot restore."""


def describe(link: Link) -> Message:
    try:
        return link.request("backup", op="describe")
    except DeviceError as error:
        if error.code != "bad_request":
            raise
        raise OldFirmware("The device's firmware is too old for this. Update it first.") from None


def sizes(link: Link, folders: Iterable[str]) -> dict[str, int]:
    """Of every file in them, by its path."""
    found: dict[str, int] = {}
    for folder in folders:
        for entry in _entries(link, folder):
            if entry["dir"]:
                found |= sizes(link, [entry["path"]])
            else:
                found[entry["path"]] = entry["size"]
    return found


def digests(link: Link, wanted: dict[str, int]) -> dict[str, str | None]:
    """Of the files with these paths and sizes."""
    found: dict[str, str | None] = {}
    paths = list(wanted)
    for start in range(0, len(paths), _DIGESTS_AT_ONCE):
        batch = paths[start : start + _DIGESTS_AT_ONCE]
        timeout_s = REPLY_TIMEOUT_S + sum(wanted[path] for path in batch) / _SLOWEST_BYTES_PER_S
        found |= zip(batch, link.request("backup", timeout_s, op="digest", paths=batch)["digests"])
    return found


def fetch(link: Link, path: str, folder: Path, advance: transfer.Advance) -> Content:
    """Copies the device's file into `folder`."""
    with tempfile.NamedTemporaryFile(dir=folder, delete=False) as file:
        page: Message = {"eof": False}
        while not page["eof"]:
            page = link.request("backup", op="read", path=path, offset=file.tell())
            advance(file.write(base64.b64decode(page["text"])))
    return Content.of(lambda: Path(file.name).open("rb"))


def gather(link: Link, folder: Path, with_media: bool, may_be_partial: bool) -> Backup:
    """The files wait in `folder`. Raises UserError, which names what cannot be read."""
    hello, now = link.request("hello"), datetime.now().astimezone()
    made = {"fw": hello["fw"], "mac": hello["mac"], "time": now.isoformat(timespec="seconds")}
    try:
        device = describe(link)
    except OldFirmware:
        if not may_be_partial:
            _require_whole(FORMAT_1_FACTS["missing"])
        return _from_old_firmware(link, made)
    has_card = device["card"]["state"] == "ready"
    folders = ["/flash", *(device["card_folders"] if has_card else ())]
    left_out = device["left_out"]
    if MEDIA in folders and not with_media:
        folders.remove(MEDIA)
        left_out.append("Photos and recordings")
    if not may_be_partial:
        _require_whole(out_of_reach(link))  # Before the long wait.
    try:
        files, unread = _settled(link, folders, folder)
    except DeviceError as error:
        raise UserError(f"Nothing was saved, as not all could be read. {error}") from error
    missing = out_of_reach(link) + [f"{path}: {why}" for path, why in sorted(unread.items())]
    if not may_be_partial:
        _require_whole(missing)
    left_out += _without_keys(files)
    facts = {
        "settings": describe(link)["settings"],
        "system_files": device["system_files"],
        "card": has_card,
        "left_out": left_out,
        "missing": missing,
    }
    return Backup(made | facts, files)


def listed(heading: str, items: list[str]) -> str:
    return "".join(f"\n{line}" for line in [heading, *(f"  {each}" for each in items)] if items)


def _from_old_firmware(link: Link, made: Message) -> Backup:
    """So that an owner can back up before the first update."""
    found = [*transfer.entries(link, transfer.ROOT, True), *link.request("backup")["entries"]]
    wanted = {entry["path"]: entry["size"] for entry in found if not entry.get("dir")}
    with transfer.progress("Backing up", sum(wanted.values())) as advance:
        read = {path: transfer.read(link, path, advance) for path in wanted}
    facts = made | FORMAT_1_FACTS | {"settings": link.request("settings")["values"], "card": False}
    files = {path: Content.of(partial(io.BytesIO, read[path])) for path in read}
    return Backup(facts | {"left_out": _without_keys(files)}, files)


def _without_keys(files: dict[str, Content]) -> list[str]:
    """Takes the keys out of `files`, and says where they were."""
    changed = chat_keys.blank(files)
    places = sorted({"chats" if path.startswith(chat_keys.CHATS) else path for path in changed})
    return [f"What looks like a key, in {', '.join(places)}"] if places else []


def _require_whole(missing: list[str]) -> None:
    if missing:
        lacks = listed("Nothing was saved, as the backup would lack:", missing).lstrip()
        raise UserError(f"{lacks}\nPut that right, or give --partial to save the rest.")


def out_of_reach(link: Link) -> list[str]:
    missing = []
    away = link.request("backup", SETTLE_S, op="missing")
    if count := away["count"]:
        titles = ", ".join(f"“{title}”" for title in away["titles"])
        rest = f" and {count - len(away['titles'])} more" if count > len(away["titles"]) else ""
        chats = "1 conversation" if count == 1 else f"{count:,} conversations"
        missing.append(f"{chats} on an SD card that is not in the slot: {titles}{rest}")
    if link.request("restore", op="preview")["unfinished"]:
        missing.append("The files that a restore had yet to write when it was cut off")
    return missing


def _settled(
    link: Link, folders: list[str], folder: Path
) -> tuple[dict[str, Content], dict[str, str]]:
    """Copies what changed until nothing has, since a conversation may move from file to file.

    Also gives the reason for each file that cannot be read.
    """
    files: dict[str, Content] = {}
    unread: dict[str, str] = {}
    deadline = None
    for round in itertools.count():
        found = {p: size for p, size in sizes(link, folders).items() if not p.endswith(DRAFT)}
        gone = files.keys() - found.keys()
        stale = _stale(link, {p: size for p, size in found.items() if p not in unread}, files)
        if not stale and not gone:
            break
        if deadline and time.monotonic() > deadline:
            changing = listed("Nothing was saved, as these keep changing:", sorted([*stale, *gone]))
            raise UserError(changing.lstrip() + "\nTry again once the device is idle.")
        files = {path: files[path] for path in files if path not in gone and path not in stale}
        with transfer.progress("Backing up", sum(found[path] for path in stale)) as advance:
            for path in stale:
                try:
                    files[path] = fetch(link, path, folder, advance)
                except DeviceError as error:
                    if error.code in ("no_card", "card_removed"):
                        raise
                    if error.code != "not_found":  # Or else it has just moved.
                        unread[path] = str(error)
        deadline = deadline or time.monotonic() + SETTLE_S
        time.sleep(_PAUSE_S if round > 1 else 0)
    return files, unread


def _stale(link: Link, found: dict[str, int], files: dict[str, Content]) -> list[str]:
    def stands_alone(path: str) -> bool:
        """An app's state may change every second, and is whole if it came in one page."""
        return path.startswith(SYSTEM) and path in files and files[path].size < _PAGE_BYTES

    found = {path: size for path, size in found.items() if not stands_alone(path)}
    alike = {p: size for p, size in found.items() if p in files and files[p].size == size}
    # A photo or a recording is never written again.
    now = digests(link, {p: size for p, size in alike.items() if not p.startswith(MEDIA + "/")})
    return [p for p in found if p not in alike or now.get(p, files[p].digest) != files[p].digest]


def _entries(link: Link, folder: str) -> Iterator[Message]:
    page: Message = {"more": True}
    count = 0
    while page["more"]:
        try:
            page = link.request("backup", op="list", folder=folder, offset=count)
        except DeviceError as error:
            error.args = (f"{folder}: {error}",)
            raise
        yield from page["entries"]
        count += len(page["entries"])
