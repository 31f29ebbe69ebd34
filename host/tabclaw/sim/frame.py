"""The file through which the display process shows its pixels to the page, the right way up."""

import mmap
import struct
from pathlib import Path

WIDTH = 720
HEIGHT = 1280
ROW_BYTES = 2 * WIDTH  # RGB565, little-endian.

_HEADER = struct.Struct("<IBB10x")  # Refreshes so far, backlight in percent, quarter turns.
_BACKLIGHT_OFFSET = 4
_FILE_BYTES = _HEADER.size + ROW_BYTES * HEIGHT


class Frame:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "frame.bin"
        self.path.touch(mode=0o600)  # The screen shows conversations.
        with self.path.open("w+b") as file:
            file.truncate(_FILE_BYTES)
            self._memory = mmap.mmap(file.fileno(), _FILE_BYTES)

    @property
    def counter(self) -> int:
        return int(_HEADER.unpack(self._memory[: _HEADER.size])[0])

    @property
    def backlight(self) -> int:
        return int(_HEADER.unpack(self._memory[: _HEADER.size])[1])

    @property
    def quarter_turns(self) -> int:
        """How far clockwise the device must be turned for the picture to stand upright."""
        return int(_HEADER.unpack(self._memory[: _HEADER.size])[2])

    @property
    def size(self) -> tuple[int, int]:
        return (HEIGHT, WIDTH) if self.quarter_turns % 2 else (WIDTH, HEIGHT)

    def on_panel(self, x: int, y: int) -> tuple[int, int]:
        """Where a point of the picture lies on the glass."""
        right, bottom = WIDTH - 1, HEIGHT - 1
        places = (x, y), (y, bottom - x), (right - x, bottom - y), (right - y, x)
        return places[self.quarter_turns]

    def set_backlight(self, percent: int) -> None:
        self._memory[_BACKLIGHT_OFFSET] = percent

    def pixels(self) -> bytes:
        return self._memory[_HEADER.size :]

    def blank(self) -> None:
        header = _HEADER.pack((self.counter + 1) % 2**32, 0, 0)
        self._memory[_HEADER.size :] = bytes(ROW_BYTES * HEIGHT)
        self._memory[: _HEADER.size] = header

    def close(self) -> None:
        self._memory.close()
        self.path.unlink(missing_ok=True)
