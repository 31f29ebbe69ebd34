"""The header of a WAV file of 16-bit PCM."""

import struct
from typing import IO

from drivers.audio.path import MAX_RATE, MIN_RATE
from system.errors import HardwareError

HEADER_BYTES = 44
_MAX_CHUNKS = 32  # Before the sound. Editors put a few there, for tags and markers.
_PCM, _EXTENSIBLE = 1, 0xFFFE


class Sound:
    """Where the samples lie in a file, and how to play them."""

    def __init__(self, rate: int, channels: int, start: int, size: int) -> None:
        self.rate = rate
        self.channels = channels
        self.start = start
        self.end = start + size - size % (2 * channels)
        self.length_ms = size // (2 * channels) * 1000 // rate
        self.seconds = (self.length_ms + 500) // 1000

    def offset_at(self, position_ms: int) -> int:
        return self.start + position_ms * self.rate // 1000 * 2 * self.channels


def mono_header(rate: int, size: int) -> bytes:
    """`size` is that of the samples, in bytes."""
    shape = struct.pack("<4sIHHIIHH", b"fmt ", 16, _PCM, 1, rate, 2 * rate, 2, 16)
    riff = struct.pack("<4sI4s", b"RIFF", HEADER_BYTES - 8 + size, b"WAVE")
    return riff + shape + struct.pack("<4sI", b"data", size)


def read(file: IO[bytes]) -> Sound:
    riff, total, at, shape = file.read(12), file.seek(0, 2), 12, b""
    for _ in range(_MAX_CHUNKS if (riff[:4], riff[8:]) == (b"RIFF", b"WAVE") else 0):
        if at + 8 > total:
            break
        file.seek(at)
        name, size = struct.unpack("<4sI", file.read(8))
        at += 8
        if name == b"fmt ":
            shape = file.read(min(size, 26))
        elif name == b"data" and len(shape) >= 16:
            # What was written as a stream has no size, or one that is too large.
            return _sound(shape, at, min(size or total, total - at))
        at += size + size % 2
    raise HardwareError("bad_format", "This is not a WAV file, or it is damaged.")


def _sound(shape: bytes, start: int, size: int) -> Sound:
    coding, channels, rate, _, _, bits = struct.unpack("<HHIIHH", shape[:16])
    is_pcm = coding == _PCM or (coding == _EXTENSIBLE and shape[24:] == b"\1\0")
    if not is_pcm or bits != 16 or channels not in (1, 2) or not MIN_RATE <= rate <= MAX_RATE:
        raise HardwareError("bad_format", "Only 16-bit PCM plays, mono or stereo, at 8 to 48 kHz.")
    return Sound(rate, channels, start, size)
