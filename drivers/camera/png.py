"""PNG pictures, scaled a row at a time as they are inflated."""

import io
import struct
from typing import IO

import _camera
import deflate

from drivers.camera.photos import too_many_pixels
from system.errors import HardwareError
from system.pacing import Pacer

MAX_SIDE = 4096
MAX_PIXELS = 2048 * 1536
_GREY, _INDEXED = 0, 3
# By the type of colour: its channels, and the sum of the depths that it may have.
_KINDS = {0: (1, 31), 2: (3, 24), 3: (1, 15), 4: (2, 24), 6: (4, 24)}
_ONE = 65536
_PIECE_BYTES = 16 * 1024
_SIGNATURE_BYTES, _ZLIB_HEADER_BYTES = 8, 2


class Png:
    """One file. `read` it, and then `decode` it."""

    def __init__(self) -> None:
        self._chunks = {b"IHDR": b"", b"PLTE": b"", b"tRNS": b""}
        self._packed = io.BytesIO()  # DeflateIO takes a byte at a time, too slow from Python.

    async def read(self, file: IO[bytes]) -> None:
        pacer = Pacer()
        file.seek(_SIGNATURE_BYTES)
        while len(head := file.read(8)) == 8:
            left, name = struct.unpack(">I4s", head)
            end = file.seek(0, 1) + min(left, 1 << 24) + 4
            if name in self._chunks:
                self._chunks[name] = file.read(min(left, 768))
            while name == b"IDAT" and (piece := file.read(min(left, _PIECE_BYTES))):
                left -= self._packed.write(piece)
                await pacer.rest()
            file.seek(end)
            await pacer.rest()
        self._take_header(self._chunks[b"IHDR"])

    async def decode(self, pixels: bytearray, width: int, height: int) -> None:
        """Covers `pixels` with the middle of the picture."""
        step = min(self.width * _ONE // width, self.height * _ONE // height)
        left = (self.width * _ONE - step * (width - 1)) // 2
        top = (self.height * _ONE - step * (height - 1)) // 2
        size = 1 + (self.width * self._channels * self._depth + 7) // 8
        row, above, done, pacer = bytearray(size), bytearray(size), 0, Pacer()
        format = (self.width, self._depth, self._channels, self._palette(), self._key())
        stride = len(pixels) // height
        self._packed.seek(_ZLIB_HEADER_BYTES)
        rows = deflate.DeflateIO(self._packed, deflate.RAW, 15)
        try:
            for y in range(height):
                while done <= (top + y * step) // _ONE:
                    row, above, done = above, row, done + 1
                    if rows.readinto(row) != size:
                        raise _damaged()
                    _camera.unfilter_png(format, row, above)
                    await pacer.rest()
                target = memoryview(pixels)[y * stride : (y + 1) * stride]
                _camera.sample_png(format, row, left, step, target, self.has_alpha)
                await pacer.rest()
        except (OSError, EOFError):
            raise _damaged()

    def _take_header(self, header: bytes) -> None:
        if len(header) != 13:
            raise _damaged()
        width, height, depth, self._kind, _, _, interlace = struct.unpack(">IIBBBBB", header)
        self._channels, depths = _KINDS.get(self._kind, (0, 0))
        if not (width and height and depth & depths) or depth & (depth - 1):
            raise _damaged()
        if interlace:
            raise HardwareError("not_png", "That PNG is interlaced. Save it without that option.")
        if max(width, height) > MAX_SIDE or width * height > MAX_PIXELS:
            raise too_many_pixels()
        self.width: int = width
        self.height: int = height
        self._depth: int = depth
        self.has_alpha = self._channels % 2 == 0 or bool(self._chunks[b"tRNS"])

    def _palette(self) -> bytearray:
        colors, alphas = self._chunks[b"PLTE"], self._chunks[b"tRNS"]
        palette, whitest = bytearray(b"\xff" * 1024), (1 << min(8, self._depth)) - 1
        for index in range(whitest + 1 if self._kind == _GREY else len(colors) // 3):
            if self._kind == _GREY:
                color = bytes([index * 255 // whitest] * 3 + [255 * (index != self._key())])
            else:
                color = colors[3 * index : 3 * index + 3] + (alphas[index : index + 1] or b"\xff")
            palette[4 * index : 4 * index + 4] = color
        return palette

    def _key(self) -> int:
        """The colour or the grey that is clear, or -1."""
        given, key = self._chunks[b"tRNS"][:6], 0
        for at in range(int(self._depth < 16), len(given), 2):
            key = key << 8 | given[at]
        return key if given and self._kind != _INDEXED else -1


def _damaged() -> HardwareError:
    return HardwareError("not_png", "That PNG is damaged.")
