"""A series drawn as a PNG, which every chat shows in place."""

import binascii
import struct
from typing import TYPE_CHECKING, Callable

import _deflate
import framebuf

from system.pacing import Pacer

if TYPE_CHECKING:
    from firmware.features.card.series import Step

WIDTH_PX, HEIGHT_PX = 480, 270
POINTS = 200
_PAPER, _GRID, _RANGE, _LINE, _INK = range(5)
_PALETTE = bytes.fromhex("ffffffe2e5eac4d8f71f62d0303640")
_FILTER_PX = 2  # Each row of a PNG starts with a byte of 0, which is two pixels of paper here.
_LEFT, _RIGHT, _TOP, _BOTTOM = 86, 466, 34, 238
_GRID_LINES = 4
_LETTER_PX = 8
_ADLER = 65521


async def png(title: str, steps: list[Step], when: Callable[[int], str]) -> bytes:
    """The mean as a line over each step's range. The built-in font has only ASCII."""
    pixels = bytearray((WIDTH_PX + _FILTER_PX) // 2 * HEIGHT_PX)
    canvas = framebuf.FrameBuffer(pixels, WIDTH_PX + _FILTER_PX, HEIGHT_PX, framebuf.GS4_HMSB)
    times = [int(step.time) for step in steps]
    first, last = min(times), max(times)
    low, high = min(step.low for step in steps), max(step.high for step in steps)
    low, high = (low - 1, high + 1) if low == high else (low, high)

    def y_of(value: float) -> int:
        return _BOTTOM - round((value - low) / ((high - low) or 1) * (_BOTTOM - _TOP))

    def write(words: str, right: int, y: int) -> None:
        canvas.text(words, max(_FILTER_PX, right - _LETTER_PX * len(words)), y, _INK)

    canvas.text(title if max(title) <= "~" else "", _LEFT, 12, _INK)
    for line in range(_GRID_LINES + 1):
        value = low + (high - low) * line / _GRID_LINES
        canvas.fill_rect(_LEFT, y_of(value), _RIGHT - _LEFT + 2, 1, _GRID)
        write(f"{value:.5g}", _LEFT - 6, y_of(value) - 3)
    canvas.text(when(first), _LEFT, _BOTTOM + 12, _INK)
    write(when(last), _RIGHT + 2, _BOTTOM + 12)
    xs = [_LEFT + (time - first) * (_RIGHT - _LEFT) // ((last - first) or 1) for time in times]
    for x, step in zip(xs, steps):
        canvas.fill_rect(x - 1, y_of(step.high), 4, y_of(step.low) - y_of(step.high) + 2, _RANGE)
    ys = [y_of(step.pick("mean")) for step in steps]
    for index in range(len(steps)):
        before = max(0, index - 1)
        for right, down in ((0, 0), (1, 0), (0, 1)):
            canvas.line(
                xs[before] + right, ys[before] + down, xs[index] + right, ys[index] + down, _LINE
            )
    stream = b"\x78\x01" + _deflate.compress(bytes(pixels)) + await _adler32(pixels)
    header = struct.pack(">2I5B", WIDTH_PX, HEIGHT_PX, 4, 3, 0, 0, 0)
    chunks = (b"IHDR" + header, b"PLTE" + _PALETTE, b"IDAT" + stream, b"IEND")
    framed = [
        struct.pack(">I", len(c) - 4) + c + struct.pack(">I", binascii.crc32(c)) for c in chunks
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


async def _adler32(data: bytearray) -> bytes:
    low, high, pacer = 1, 0, Pacer()
    for start in range(0, len(data), 256):
        for byte in data[start : start + 256]:
            low += byte
            high += low
        low, high = low % _ADLER, high % _ADLER
        await pacer.rest()
    return struct.pack(">2H", high, low)
