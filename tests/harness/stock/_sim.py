"""For stock MicroPython: the simulator's images and its wire to the virtual hardware, in Python."""

import struct
import sys

import vfs

_BLOCK_COUNT, _BLOCK_SIZE, _BLOCK_ERASE = 4, 5, 6
_ERASED = b"\xff"
_ENODEV, _EINVAL = 19, 22

_host = vfs.VfsPosix()
_options = dict(zip(sys.argv[1::2], sys.argv[2::2]))


def option(name):
    return _options.get("--" + name)


class Disk:
    def __init__(self, path, block_bytes, blocks):
        self._block_bytes, self._blocks = block_bytes, blocks
        _host.open(path, "ab").close()
        self._image = _host.open(path, "r+b")
        if not self._image.seek(0, 2):
            self._image.seek(block_bytes * blocks - 1)
            self._image.write(b"\0")

    def readblocks(self, block, out, offset=0):
        self._seek(block, offset, len(out)).readinto(out)

    def writeblocks(self, block, data, offset=None):
        size = len(data)
        if offset is not None and self._seek(block, offset, size).read(size) != _ERASED * size:
            raise RuntimeError("flash written without an erase")
        self._seek(block, offset or 0, size).write(data)

    def ioctl(self, request, block):
        if request == _BLOCK_ERASE:
            self.writeblocks(block, _ERASED * self._block_bytes)
        return {_BLOCK_COUNT: self._blocks, _BLOCK_SIZE: self._block_bytes}.get(request, 0)

    def _seek(self, block, offset, size):
        start = block * self._block_bytes + offset
        if block < 0 or start + size > self._blocks * self._block_bytes:
            raise OSError(_EINVAL)
        self._image.seek(start)
        return self._image


_wire = option("wire-fd") and _host.open(int(option("wire-fd")), "r+b")


def wire(name, request, reply):
    """The framing is that of host/tabclaw/sim/hardware/wire.py."""
    if not _wire:
        raise OSError(_ENODEV)
    _wire.write(struct.pack("<32sII", name, len(request), len(reply)) + request)
    (length,) = struct.unpack("<i", _wire.read(4))
    if length < 0:
        raise OSError(-length)
    reply[:length] = _wire.read(length)
    return length


def reset():
    sys.exit("the firmware reset the device")
