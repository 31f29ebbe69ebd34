"""The flash's free space: old conversations move to the card, or else the owner is warned."""

import asyncio
import binascii
import os
from typing import TYPE_CHECKING, Callable

from firmware.features.storage.declared import STORAGE_FREED, STORAGE_LOW
from system import files, log
from system.card import ROOT
from system.errors import HardwareError, explain

if TYPE_CHECKING:
    from memory.conversation import Conversation
    from memory.conversations import Conversations
    from system.card import Card
    from system.events import Events

ARCHIVE = ROOT + "/chats"
LOW_BYTES = 512 * 1024
CRITICAL_BYTES = 128 * 1024
AMPLE_BYTES = 1024 * 1024  # Moving stops here, so that it is not soon needed again.
_SETTLE_MS = 2000  # Counting free blocks walks the whole file system, so writes share one count.
_BLOCK_BYTES = 4096


class Space:
    def __init__(
        self, conversations: Conversations, card: Card, events: Events, is_busy: Callable[[], bool]
    ) -> None:
        self._conversations = conversations
        self._card = card
        self._events = events
        self._is_busy = is_busy
        self._stirred = asyncio.Event()
        self._warned_below: int | None = None

    def stir(self, path: str = "", only_grew: bool = False) -> None:
        self._stirred.set()

    async def run(self) -> None:
        while True:
            await asyncio.sleep_ms(_SETTLE_MS)
            if self._is_busy():
                continue
            self._stirred.clear()
            if _free() < LOW_BYTES:
                self._warn(await self._move_oldest())
            else:
                self._warned_below = None
            await self._stirred.wait()

    def _warn(self, advice: str) -> None:
        """Once when the flash is low, and once more when it is nearly full."""
        free = _free()
        below = CRITICAL_BYTES if free < CRITICAL_BYTES else LOW_BYTES
        if free < LOW_BYTES and (self._warned_below is None or below < self._warned_below):
            self._warned_below = below
            message = f"Storage is running low: {free // 1024} KB left. {advice}"
            log.warning(message)
            self._events.emit(STORAGE_LOW, {"text": message, "free_bytes": free})

    async def _move_oldest(self) -> str:
        """Returns what the owner can do if that was not enough."""
        conversations, moved = self._conversations, 0
        advice = "Delete some conversations, notes or apps."
        try:
            for summary in reversed(conversations.summaries()):
                if self._may_move(summary["id"]) and await self._move(summary["id"]):
                    moved += 1
                    if _free() >= AMPLE_BYTES:
                        break
        except HardwareError as error:
            is_absent = error.code == "no_card"
            advice = (
                "Insert an SD card for old chats, or delete some." if is_absent else error.message
            )
        except OSError as error:
            advice = explain(error).message
        if moved:
            chats = "an old chat" if moved == 1 else f"{moved} old chats"
            message = f"Moved {chats} to the SD card, to free storage."
            log.info(message)
            self._events.emit(STORAGE_FREED, {"text": message, "moved": moved})
        return advice

    def _may_move(self, id: int) -> bool:
        conversations = self._conversations
        if not conversations.exists(id) or id == conversations.current_id or self._is_busy():
            return False
        return files.exists(conversations.get(id).flash_path)

    async def _move(self, id: int) -> bool:
        """The flash keeps its copy until the card's has been read back and recorded."""
        conversation = self._conversations.get(id)
        source = conversation.flash_path
        if conversation.path == source:
            size = conversation.size
            copy = await self._copy(conversation, size)
            if not self._may_move(id) or conversation.size != size:  # It was used meanwhile.
                with self._card:
                    files.remove(copy)
                return False
            conversation.update(moved_to=copy)
        elif conversation.is_away:  # A power cut left both copies, and this is the one at hand.
            return False
        files.remove(source)
        return True

    async def _copy(self, conversation: Conversation, size: int) -> str:
        # The card may have served another device, whose conversations have the same numbers.
        path = f"{ARCHIVE}/{conversation.id}-{binascii.hexlify(os.urandom(4)).decode()}.jsonl"
        with self._card:
            files.make_folders(ARCHIVE)
            with self._card.creating(path) as file:
                for at in range(0, size, _BLOCK_BYTES):
                    file.write(_block(conversation.flash_path, at))
                    await asyncio.sleep_ms(0)
            for at in range(0, size, _BLOCK_BYTES):
                if _block(path, at) != _block(conversation.flash_path, at):
                    files.remove(path)
                    raise HardwareError("card_failed", "The SD card did not keep what was written.")
                await asyncio.sleep_ms(0)
        return path


def _free() -> int:
    return files.free_bytes("/flash")


def _block(path: str, offset: int) -> bytes:
    with open(path, "rb") as file:
        file.seek(offset)
        return file.read(_BLOCK_BYTES)
