"""The ESP32's `esp32` module: the firmware slots, which are in the virtual hardware, and NVS."""

import struct
from typing import cast

import _sim

from boards.sim.nvs import NVS as NVS
from boards.sim.nvs import NvsPartition

_SLOT_BYTES = 6 * 1024 * 1024
_FIRST_SLOT_ADDRESS = 0x20000
_FIRST_SLOT_SUBTYPE = 0x10
_ERASE_BLOCK = 6


class Partition:
    RUNNING = 1

    def __new__(cls, which: int | str) -> "Partition":
        return cast("Partition", NvsPartition()) if which == "nvs" else object.__new__(cls)

    def __init__(self, which: int) -> None:
        if which != self.RUNNING:
            raise ValueError("only Partition.RUNNING and nvs are simulated")
        running = bytearray(1)
        _sim.wire("slots.running", b"", running)
        self._slot = running[0]

    def info(self) -> tuple[int, int, int, int, str, bool]:
        address = _FIRST_SLOT_ADDRESS + self._slot * _SLOT_BYTES
        return 0, _FIRST_SLOT_SUBTYPE + self._slot, address, _SLOT_BYTES, f"ota_{self._slot}", False

    def get_next_update(self) -> "Partition":
        other = Partition(self.RUNNING)
        other._slot = 1 - self._slot
        return other

    def readblocks(self, block: int, out: bytearray) -> None:
        _sim.wire("slots.read", struct.pack("<BII", self._slot, block, len(out)), out)

    def writeblocks(self, block: int, data: bytes, offset: int | None = None) -> None:
        """With an offset, the caller must have erased the block."""
        if offset is None:
            self.ioctl(_ERASE_BLOCK, block)
        elif offset:
            raise ValueError("only whole blocks are simulated")
        _sim.wire("slots.program", struct.pack("<BI", self._slot, block) + data, bytearray())

    def ioctl(self, request: int, block: int) -> int:
        if request != _ERASE_BLOCK:
            raise ValueError("only erasing is simulated")
        return _sim.wire("slots.erase", struct.pack("<BI", self._slot, block), bytearray())

    def set_boot(self) -> None:
        _sim.wire("slots.set_boot", bytes((self._slot,)), bytearray())

    @classmethod
    def mark_app_valid_cancel_rollback(cls) -> None:
        _sim.wire("slots.mark_valid", b"", bytearray())
