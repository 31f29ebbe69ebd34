"""The factory reset itself. It runs before the flash is mounted, and again after any power cut.

One of two marks stands until all is erased. The first is in NVS, while the file system goes. The
second is in the emptied partition, while NVS goes.
"""

import os
from typing import TYPE_CHECKING

import _watchdog
import machine

from boards.tab5.devices.card import open_slot
from system import card, log, nvs
from system.events import Events

if TYPE_CHECKING:
    from _sim import Disk
    from esp32 import Partition

_WATCHDOG_MS = 30_000
_BLOCK_COUNT, _ERASE_BLOCK = 4, 6
_IS_FOLDER = 0x4000
_PIECE_BYTES = 32 * 1024


def erase_files(partition: Partition | Disk) -> None:
    log.info("Factory reset: erasing the flash")
    _watchdog.start(_WATCHDOG_MS)
    for block in range(partition.ioctl(_BLOCK_COUNT, 0)):
        partition.ioctl(_ERASE_BLOCK, block)
        _watchdog.feed()


def erase_card() -> None:
    """A card that is gone or broken does not hold up the rest."""
    log.info("Factory reset: erasing tabclaw's folders on the SD card")
    try:
        if card.Card(open_slot(), Events()).check() != "ready":
            raise OSError("no readable card")
        zeros = memoryview(bytes(_PIECE_BYTES))
        for name, *_ in list(os.ilistdir(card.ROOT.encode())):  # type: ignore[attr-defined]
            path = card.ROOT.encode() + b"/" + name
            if path.lower() in [each.encode() for each in card.CARD_FOLDERS]:
                _shred_folder(path, zeros)
    except OSError as error:
        log.warning(f"The SD card was not wholly erased ({error}).")


def erase_marks(partition: Partition | Disk) -> None:
    """With NVS go the PIN and the key that seals secrets. Ends in a restart."""
    nvs.erase_all()
    partition.ioctl(_ERASE_BLOCK, 0)
    machine.reset()


def _shred_folder(top: bytes, zeros: memoryview) -> None:
    """Paths are bytes, as FatFs gives names in a DOS code page."""
    folders = [top]
    for folder in folders:
        for name, kind, _, size in os.ilistdir(folder):  # type: ignore[attr-defined]
            if kind == _IS_FOLDER:
                folders.append(folder + b"/" + name)
            else:
                _shred_file(folder + b"/" + name, size, zeros)
    for folder in reversed(folders):
        os.rmdir(folder)
        _watchdog.feed()


def _shred_file(path: bytes, size: int, zeros: memoryview) -> None:
    with open(path, "r+b") as file:
        for done in range(0, size, len(zeros)):
            file.write(zeros[: min(len(zeros), size - done)])
            _watchdog.feed()
    os.remove(path)
    _watchdog.feed()
