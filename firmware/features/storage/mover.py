"""Moves the oldest packs, and in the end their indexes, from the flash to the card."""

import asyncio
from typing import TYPE_CHECKING

from memory.archive import packs
from system import files
from system.errors import HardwareError

if TYPE_CHECKING:
    from memory.archive.packs import Ledger
    from system.card import Card

LOW_BYTES = 512 * 1024
AMPLE_BYTES = 768 * 1024  # Moving packs stops here, so that it is not soon needed again.
_KEPT_PACKS = 8  # The newest go last, so that recent conversations open without the card.
_BLOCK_BYTES = 4096


async def move_oldest(ledger: Ledger, card: Card) -> int:
    """Returns how many files went. Raises HardwareError."""
    filed = [name for name in packs.on_flash(packs.SUFFIX) if packs.number_of(name) < ledger.count]
    indexes = packs.on_flash(packs.INDEX_SUFFIX)[:-1]  # The last one still grows.
    moved = 0
    with card:
        for names, enough in (
            (filed[:-_KEPT_PACKS], AMPLE_BYTES),
            (indexes + filed[-_KEPT_PACKS:], LOW_BYTES),
        ):
            for name in names:
                if files.free_bytes("/flash") >= enough:
                    break
                if name.endswith(packs.SUFFIX):
                    ledger.note_copy(packs.number_of(name))
                moved += await _move(packs.flash_path(name), packs.card_path(name))
    return moved


async def _move(source: str, copy: str) -> bool:
    """The flash keeps its file, and so overrules the card's, until that has been read back.

    There is no draft: a rename on FAT can be torn, and a draft would outlive its words' deletion.
    """
    data = _contents(source)
    files.make_folders(copy.rpartition("/")[0])
    files.remove(copy)
    with open(copy, "wb") as file:
        for at in range(0, len(data), _BLOCK_BYTES):
            file.write(data[at : at + _BLOCK_BYTES])
            await asyncio.sleep_ms(0)
    if _contents(copy) != data:
        raise HardwareError("card_failed", "The SD card did not keep what was written.")
    if _contents(source) != data:  # An index that was renewed meanwhile.
        return False
    files.remove(source)
    return True


def _contents(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read(files.size(path) or 0)
