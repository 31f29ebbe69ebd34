"""Two firmware slots, and a bootloader that chooses between them by ESP-IDF's rollback rules."""

import json
import struct
from pathlib import Path

from tabclaw.sim import image
from tabclaw.sim.hardware.part import Part, Refusal, wire_call

BLOCK_BYTES = 4096
SLOT_BYTES = 6 * 1024 * 1024
FORMAT = 1

_ERASED_BLOCK = b"\xff" * BLOCK_BYTES
_PLACE = struct.Struct("<BI")  # A slot, and a block in it.
_VALIDATE_FAILED = 0x1503  # ESP_ERR_OTA_VALIDATE_FAILED


class Slots(Part):
    """`flashed` is the build's own interpreter, which is in slot 0 until an update replaces it.

    A new build counts as flashing over USB: it is what boots next.
    """

    def __init__(self, folder: Path, flashed: Path) -> None:
        super().__init__()
        self.running_slot = 0
        self._folder = folder
        self._flashed = flashed
        self._otadata = folder / "otadata.json"
        try:
            stored = json.loads(self._otadata.read_text())
        except (FileNotFoundError, ValueError):
            stored = {"build": flashed.stat().st_mtime_ns, "slot": 0, "state": "valid"}
            self.path(0).unlink(missing_ok=True)
        self._build: int = stored["build"]
        self._selected: int = stored["slot"]
        self._state: str = stored["state"]  # "new", "pending" once it has booted, then "valid".

    @property
    def is_on_trial(self) -> bool:
        return self._state == "pending"

    def path(self, slot: int) -> Path:
        return self._folder / f"ota_{slot}.img"

    def boot(self) -> Path:
        """The program to run. An image gets one boot in which to mark itself valid."""
        if self._build != (build := self._flashed.stat().st_mtime_ns):
            self._build = build
            self.path(0).unlink(missing_ok=True)
            self._select(0, "valid")
        elif self._state == "pending":
            self._select(1 - self._selected, "valid")
        elif self._state == "new":
            self._select(self._selected, "pending")
        for slot in (self._selected, 1 - self._selected):
            self.running_slot = slot
            if slot == 0 and not self.path(0).exists():
                return self._flashed
            if program := self._program(slot):
                loaded = self._folder / "running"
                loaded.write_bytes(program)
                loaded.chmod(0o700)
                return loaded
        raise OSError(f"neither slot holds firmware. Delete {self._otadata} to flash it again")

    @wire_call
    def running(self, request: bytes) -> bytes:
        return bytes([self.running_slot])

    @wire_call
    def read(self, request: bytes) -> bytes:
        slot, block, size = struct.unpack("<BII", request)
        if not self.path(slot).exists():
            return b"\xff" * int(size)
        with self.path(slot).open("rb") as file:
            file.seek(block * BLOCK_BYTES)
            return file.read(size).ljust(size, b"\xff")

    @wire_call
    def erase(self, request: bytes) -> bytes:
        return self._store(request, _ERASED_BLOCK)

    @wire_call
    def program(self, request: bytes) -> bytes:
        if self.read(request[: _PLACE.size] + struct.pack("<I", BLOCK_BYTES)) != _ERASED_BLOCK:
            raise ValueError("flash written without an erase")
        return self._store(request, request[_PLACE.size :])

    @wire_call
    def set_boot(self, request: bytes) -> bytes:
        if not self._program(request[0]):
            raise Refusal(_VALIDATE_FAILED)
        self._select(request[0], "new")
        return b""

    @wire_call
    def mark_valid(self, request: bytes) -> bytes:
        self._select(self._selected, "valid")
        return b""

    def _store(self, request: bytes, data: bytes) -> bytes:
        slot, block = _PLACE.unpack_from(request)
        if slot == self.running_slot or self.is_on_trial:
            raise ValueError("that slot is running, or is the one to roll back to")
        if len(data) != BLOCK_BYTES or block * BLOCK_BYTES >= SLOT_BYTES:
            raise ValueError("that is not a whole block within the slot")
        self.path(slot).touch()
        with self.path(slot).open("r+b") as file:
            file.seek(block * BLOCK_BYTES)
            file.write(data)
        return b""

    def _program(self, slot: int) -> bytes | None:
        return image.unpack(self.path(slot).read_bytes()) if self.path(slot).exists() else None

    def _select(self, slot: int, state: str) -> None:
        self._selected, self._state = slot, state
        draft = self._otadata.with_suffix(".tmp")
        record = {"version": FORMAT, "build": self._build, "slot": slot, "state": state}
        draft.write_text(json.dumps(record))
        draft.replace(self._otadata)
