"""The command that a computer restores a backup with, in a boot where nothing else writes."""

import asyncio
import os
import time
from typing import TYPE_CHECKING, Generator

from agent.caller import CABLE
from firmware.commands import backup_settings, transfer
from firmware.commands.backup import is_on_card
from system import files
from system.errors import Failure
from system.stored import SYSTEM, UNFINISHED_RESTORE
from tools_registry.commands import Command

if TYPE_CHECKING:
    from firmware.attempt import Attempt
    from firmware.commands.backup import Backup, Holdings
    from system.settings import Settings
    from system.shapes import JsonOut
    from tools_registry.request import Request

    Writer = Generator[None, bytes | None, None]

PATIENCE_MS = 15_000  # A computer that is silent for this long has gone.
_REPLY_LEAVES_MS = 100
_CHAT_TIES = SYSTEM + "/chats.json"
_OPS = ("preview", "begin", "write", "remove", "finish", "cancel")


class Restore:
    """The command. The computer decides what to change; each file is whole or absent throughout."""

    def __init__(
        self, holdings: Holdings, backup: Backup, settings: Settings, attempt: Attempt
    ) -> None:
        self._holdings = holdings
        self._backup = backup
        self._settings = settings
        self._attempt = attempt
        self._has_changed = False
        self._card_file: tuple[str, int, Writer] | None = None  # With its size so far.

    def command(self) -> Command:
        return Command("restore", CABLE, self._run)

    async def watch(self) -> None:
        """Restarts normally once the computer has gone."""
        while (silent_ms := time.ticks_diff(time.ticks_ms(), self._backup.used_at)) < PATIENCE_MS:
            await asyncio.sleep_ms(PATIENCE_MS - silent_ms)
        self._attempt.restart()

    async def _run(self, request: Request) -> JsonOut:
        self._backup.used_at = time.ticks_ms()
        op, is_restoring = request.choice("op", _OPS), self._attempt.is_restoring
        if op == "preview":
            return self._preview(request)
        if op == "begin":
            if not is_restoring:
                asyncio.create_task(self._restart(to_restore=True))
            return {"restarting": not is_restoring}
        if not is_restoring:
            raise Failure("not_restoring", "Send restore with op begin first.")
        if op in ("finish", "cancel"):
            self._finish(request) if op == "finish" else self._cancel(request)
            asyncio.create_task(self._restart(to_restore=False))
            return {}
        path = self._holdings.checked(request.text("path"))
        self._note_change()
        if op == "remove":
            self._remove(path)
        elif is_on_card(path):
            self._write_to_card(request, path)
        else:
            if files.is_folder(path) and not os.listdir(path):
                os.rmdir(path)
            await transfer.write(request, path)
        return {}

    def _preview(self, request: Request) -> JsonOut:
        settings = self._settings
        changes, refused = backup_settings.changes(settings, request.record("settings"))
        return {
            "refused": refused,
            "erased": backup_settings.erased(settings, changes),
            "unfinished": files.exists(UNFINISHED_RESTORE),
        }

    def _note_change(self) -> None:
        """Unties chat services, or a guest's chat could lead to a restored conversation by its id.

        The ties become the mark of an unfinished restore, so that one write does both.
        """
        if self._has_changed:
            return
        if files.exists(UNFINISHED_RESTORE):
            files.remove(_CHAT_TIES)
        elif files.exists(_CHAT_TIES):
            os.rename(_CHAT_TIES, UNFINISHED_RESTORE)
        else:
            files.write_atomic(UNFINISHED_RESTORE, b"")
        self._has_changed = True

    def _finish(self, request: Request) -> None:
        changes, _ = backup_settings.changes(self._settings, request.record("settings"))
        self._settings.update(changes)
        files.remove(UNFINISHED_RESTORE)

    def _cancel(self, request: Request) -> None:
        if request.flag("undone", False):
            if files.size(UNFINISHED_RESTORE):
                os.rename(UNFINISHED_RESTORE, _CHAT_TIES)
            files.remove(UNFINISHED_RESTORE)

    def _remove(self, path: str) -> None:
        if is_on_card(path):
            self._drop_card_file()
            with self._holdings.card:
                files.remove(path)
            return
        files.remove(path)
        folder = path.rpartition("/")[0]
        while folder.count("/") > 2 and files.exists(folder) and not os.listdir(folder):
            os.rmdir(folder)  # Each takes two blocks.
            folder = folder.rpartition("/")[0]

    def _write_to_card(self, request: Request, path: str) -> None:
        data, offset = transfer.content(request), request.integer("offset", 0)
        if not offset:
            self._drop_card_file()
            self._card_file = path, 0, self._card_writer(path)
            next(self._card_file[2])
        if not self._card_file or self._card_file[:2] != (path, offset):
            raise Failure("bad_offset", "That piece is out of order. Start again from offset 0.")
        writer, self._card_file = self._card_file[2], None
        writer.send(data)
        if request.flag("final", False):
            list(writer)
        else:
            self._card_file = path, offset + len(data), writer

    def _card_writer(self, path: str) -> Writer:
        """Keeps the file open from one piece to the next."""
        card = self._holdings.card
        with card:
            files.make_folders(path.rpartition("/")[0])
            files.remove(path)
        with card.creating(path) as file:
            while (piece := (yield)) is not None:
                file.write(piece)

    def _drop_card_file(self) -> None:
        if self._card_file:
            self._card_file[2].close()
            self._card_file = None

    async def _restart(self, to_restore: bool) -> None:
        await asyncio.sleep_ms(_REPLY_LEAVES_MS)
        self._attempt.restart(safe_mode=to_restore, to_restore=to_restore)
