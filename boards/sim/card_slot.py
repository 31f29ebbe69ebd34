"""`machine.SDCard`, on an image file. The virtual slot says whether each command gets through."""

import errno
from typing import Callable

import _sim
import vfs

_SECTOR_BYTES = 512
_NEW_CARD_SECTORS = 512 * 1024  # 256 MiB; the image is a sparse file.
_START, _STOP, _SYNC, _SECTOR_COUNT, _SECTOR_SIZE = 1, 2, 3, 4, 5
_NO_REPLY = bytearray()


class SDCard:
    def __init__(self, *, slot: int, width: int, ldo: int) -> None:
        image = _sim.option("card")
        if not image or (slot, width, ldo) != (0, 4, 4):
            raise OSError(19)
        self._disk = _sim.Disk(image, _SECTOR_BYTES, _sectors_in(image) or _NEW_CARD_SECTORS)
        # Bound once, so that a transfer allocates nothing, as in C.
        self._read, self._write = self._disk.readblocks, self._disk.writeblocks
        self._is_started = False
        first_sector = bytearray(_SECTOR_BYTES)
        self._disk.readblocks(0, first_sector)
        if not any(first_sector):  # A blank image stands for a new card, and those come formatted.
            vfs.VfsFat.mkfs(self._disk)

    def readblocks(self, block: int, buffer: bytearray) -> int:
        return self._transfer("card.read", self._read, block, buffer)

    def writeblocks(self, block: int, buffer: bytearray) -> int:
        return self._transfer("card.write", self._write, block, buffer)

    def ioctl(self, request: int, argument: int) -> int:
        if request == _STOP:
            self._is_started = False
            return 0
        if request == _SYNC:
            return 0
        if request not in (_START, _SECTOR_COUNT, _SECTOR_SIZE) or not self._start():
            return -1
        return 0 if request == _START else self._disk.ioctl(request, argument)

    def _start(self) -> bool:
        """Once started, it takes the card to be there until it is told to stop."""
        self._is_started = self._is_started or _command("card.start")
        return self._is_started

    def _transfer(
        self, command: str, move: Callable[..., None], block: int, data: bytearray
    ) -> int:
        if not self._start():
            return False  # As the real one does, though MicroPython takes that for success.
        if not _command(command):
            return -errno.EIO
        move(block, data)
        return 0


def _sectors_in(image: str) -> int:
    try:
        return vfs.VfsPosix().stat(image)[6] // _SECTOR_BYTES
    except OSError:
        return 0


def _command(name: str) -> bool:
    try:
        _sim.wire(name, b"", _NO_REPLY)
    except OSError:
        return False
    return True
