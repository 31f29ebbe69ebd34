"""The command that a computer reads a backup with. It knows folders, and no file's format."""

import asyncio
import binascii
import hashlib
import os
import time
from typing import TYPE_CHECKING, Iterator

from agent.caller import CABLE
from firmware.commands import backup_settings
from system import files, text
from system.card import CARD_FOLDERS, ROOT
from system.errors import Failure
from system.ordering import ascending
from system.stored import SYSTEM
from tools_registry.commands import Command

if TYPE_CHECKING:
    from memory.conversations import Conversations
    from system.card import Card
    from system.settings import Settings
    from system.shapes import JsonOut
    from system.stored import Stored
    from tools_registry.request import Request

PAGE_BYTES = 12_000
ENTRIES_PER_PAGE = 100
MAX_PATH_BYTES = 2048
_MAX_NAMED = 50  # Of the conversations that are out of reach.
_IS_FOLDER = 0x4000
_OPS = ("describe", "missing", "list", "read", "digest", "packed")
# What the core keeps to itself. A feature names its own with a Stored's `title`.
_WITHHELD = (
    ("channels.json", "Channels, such as chat services and the Web UI"),
    ("secrets.json", "Named secrets"),
    ("paired.json", "Pairings"),
    ("trusted_keys.json", "Trusted keys"),
    ("audit.jsonl", "The audit log"),
    ("level.json", "The level's zero"),
)


class Holdings:
    """The files that a backup holds: the flash without its secrets, and the card's folders."""

    def __init__(self, declared: list[Stored], card: Card) -> None:
        self.card = card
        self.portable = [each for each in declared if each.is_portable]
        self._titled = [each for each in declared if each.title and not each.is_portable]

    def checked(self, path: object) -> str:
        if not isinstance(path, str) or not path or len(path.encode()) > MAX_PATH_BYTES:
            raise Failure("bad_path", f"A path is text of at most {MAX_PATH_BYTES} bytes.")
        is_plain = all(part not in ("", ".", "..") for part in path.split("/")[1:])
        if _is_within(path, SYSTEM):
            is_held = any(each.covers(path) for each in self.portable)
        else:
            is_held = any(_is_within(path, folder) for folder in CARD_FOLDERS + ("/flash",))
        # The card takes a backslash for a slash.
        if not is_plain or not is_held or min(path) < " " or ("\\" in path and is_on_card(path)):
            raise Failure("forbidden", f"A backup does not hold {path}.")
        return path

    def withheld(self) -> list[str]:
        """The titles of the files that the device has, and a backup does not."""
        core = [title for name, title in _WITHHELD if files.exists(f"{SYSTEM}/{name}")]
        return core + [each.title for each in self._titled if each.paths()]

    def entries(self, folder: str, start: int) -> list[JsonOut]:
        """A page of them. SYSTEM gives all of its files that may leave, however deep."""
        if folder == SYSTEM:
            paths = ascending({path for each in self.portable for path in each.paths()})
            page = paths[start : start + ENTRIES_PER_PAGE]
            return [{"path": path, "dir": False, "size": files.size(path)} for path in page]
        if not is_on_card(self.checked(folder)):
            found = os.ilistdir(folder)  # type: ignore[attr-defined]
            return _page(folder, ((e[0], e[1] == _IS_FOLDER, e[3]) for e in found), start)
        with self.card:
            return _page(folder, self.card.entries(folder), start) if files.exists(folder) else []

    def read(self, path: str, offset: int) -> bytes | None:
        """A page of the file, if it is there. It is never left open, as it may be replaced."""
        if not is_on_card(path):
            return _read(path, offset)
        with self.card:
            return _read(path, offset)


class Backup:
    """The command. By `used_at`, a restore knows that its computer is still there."""

    def __init__(
        self, holdings: Holdings, settings: Settings, conversations: Conversations
    ) -> None:
        self.used_at = time.ticks_ms()
        self._holdings = holdings
        self._settings = settings
        self._conversations = conversations

    def command(self) -> Command:
        return Command("backup", CABLE, self._run)

    async def _run(self, request: Request) -> JsonOut:
        self.used_at = time.ticks_ms()
        holdings = self._holdings
        op = request.choice("op", _OPS, "list")
        start = request.between("offset", 0, 0xFFFFFFFF, 0)
        if op == "describe":
            return await self._describe()
        if op == "missing":
            return await self._missing()
        if op == "packed":
            return {"text": _base64(self._packed(request.integer("id"), start))}
        if op == "list":
            entries = holdings.entries(request.text("folder", SYSTEM), start)
            return {"entries": entries, "more": len(entries) == ENTRIES_PER_PAGE}
        if op == "digest":
            paths = request.fields.get("paths")
            if not isinstance(paths, list):
                raise Failure("bad_request", "paths must be a list.")
            digests = []
            for each in paths:
                digests.append(await self._digest(holdings.checked(each)))
            return {"digests": digests}
        path = holdings.checked(request.text("path"))
        if (data := holdings.read(path, start)) is None:
            raise Failure("not_found", f"{path} does not exist.")
        return {"text": _base64(data), "eof": len(data) < PAGE_BYTES}

    async def _describe(self) -> JsonOut:
        holdings = self._holdings
        card = holdings.card.describe()  # It may count the card's free space.
        await asyncio.sleep_ms(0)
        return {
            "settings": backup_settings.values(self._settings),
            "left_out": backup_settings.withheld(self._settings) + holdings.withheld(),
            "system_files": [(each.path, each.ending) for each in holdings.portable],
            "card_folders": CARD_FOLDERS,
            "card": card,
            "free_bytes": files.free_bytes("/flash", with_reserve=True),
        }

    async def _missing(self) -> JsonOut:
        """The conversations that are on a card which is not in the slot."""
        self._holdings.card.check()  # In safe mode, nothing else has looked.
        away = await self._conversations.out_of_reach()
        titles = [text.one_line(each["title"], 80) for each in away[:_MAX_NAMED]]
        return {"count": len(away), "titles": titles}

    def _packed(self, id: int, number: int) -> bytes:
        """That stretch of a conversation's packed records, or nothing after the last."""
        conversations = self._conversations
        runs = conversations.get(id).runs if conversations.exists(id) else []
        if number >= len(runs):
            return b""
        try:
            return conversations.get(id).read(runs[number])
        except OSError:
            raise Failure("no_card", f"Conversation {id} is on an SD card. Put that card in.")

    async def _digest(self, path: str) -> str | None:
        """The file's SHA-256, if it is there."""
        digest, offset = hashlib.sha256(), 0
        while (data := self._holdings.read(path, offset)) is not None:
            self.used_at = time.ticks_ms()
            digest.update(data)
            offset += len(data)
            await asyncio.sleep_ms(0)
            if len(data) < PAGE_BYTES:
                return binascii.hexlify(digest.digest()).decode()
        return None


def is_on_card(path: str) -> bool:
    return _is_within(path, ROOT)


def _base64(data: bytes) -> str:
    return binascii.b2a_base64(data, newline=False).decode()


def _is_within(path: str, folder: str) -> bool:
    return (path + "/").startswith(folder + "/")


def _page(folder: str, found: Iterator[tuple[str, bool, int]], start: int) -> list[JsonOut]:
    return [
        {"path": f"{folder}/{name}", "dir": is_folder, "size": 0 if is_folder else size}
        for index, (name, is_folder, size) in enumerate(found)
        if start <= index < start + ENTRIES_PER_PAGE
    ]


def _read(path: str, offset: int) -> bytes | None:
    if not files.exists(path):
        return None
    with open(path, "rb") as file:
        file.seek(offset)
        return file.read(PAGE_BYTES)
