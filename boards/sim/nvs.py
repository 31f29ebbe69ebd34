"""ESP-IDF's non-volatile storage, in the file nvs.img beside the flash's image.

As on the device, it is a log: a value that is replaced or erased stays in the image until the log
is full. Unlike the device, it keeps nothing that was not committed.
"""

import struct

import _sim
import vfs

BLOCK_BYTES = 4096
BLOCKS = 6

_ERASED = b"\xff"
_ERASE_BLOCK = 6
_LOG_BYTES = (BLOCKS - 1) * BLOCK_BYTES  # ESP-IDF keeps one page free.
_MAX_NAME_BYTES = 15
_HEAD = "<32sh"  # "namespace key", and the value's size, or -1 once it is erased.
_HEAD_BYTES = struct.calcsize(_HEAD)
_ERRORS = {"NOT_FOUND": 2, "NOT_ENOUGH_SPACE": 5, "KEY_TOO_LONG": 9, "INVALID_LENGTH": 12}


class NvsPartition:
    """The partition under it, as `esp32.Partition("nvs")`."""

    was_erased = False

    def ioctl(self, request: int, block: int) -> int:
        if request != _ERASE_BLOCK or not 0 <= block < BLOCKS:
            raise ValueError("only erasing one of its blocks is simulated")
        NvsPartition.was_erased = True
        image, start = _read_image(), block * BLOCK_BYTES
        _write_image(image[:start] + _ERASED * BLOCK_BYTES + image[start + BLOCK_BYTES :])
        return 0


class NVS:
    """One namespace, as `esp32.NVS`. Only blobs are simulated."""

    def __init__(self, namespace: str) -> None:
        self._namespace = _checked(namespace)
        self._changes: dict[bytes, bytes | None] = {}

    def get_blob(self, key: str, out: bytearray) -> int:
        value = self._value(key)
        if len(value) > len(out):
            raise _error("INVALID_LENGTH")
        out[: len(value)] = value
        return len(value)

    def set_blob(self, key: str, value: bytes) -> None:
        self._changes[self._name(key)] = bytes(value)

    def erase_key(self, key: str) -> None:
        self._value(key)
        self._changes[self._name(key)] = None

    def commit(self) -> None:
        changes, self._changes = self._changes, {}
        values, log = _read_log()
        log += _entries(changes)
        if len(log) > _LOG_BYTES:
            log = _entries({k: v for k, v in (values | changes).items() if v is not None})
        if len(log) > _LOG_BYTES:
            raise _error("NOT_ENOUGH_SPACE")
        _write_image(log)

    def _name(self, key: str) -> bytes:
        return self._namespace + b" " + _checked(key)

    def _value(self, key: str) -> bytes:
        value = (_read_log()[0] | self._changes).get(self._name(key))
        if value is None:
            raise _error("NOT_FOUND")
        return value


def _checked(name: str) -> bytes:
    if len(name.encode()) > _MAX_NAME_BYTES:
        raise _error("KEY_TOO_LONG")
    return name.encode()


def _error(name: str) -> OSError:
    return OSError(-(0x1100 + _ERRORS[name]), "ESP_ERR_NVS_" + name)


def _entries(values: dict[bytes, bytes | None]) -> bytes:
    return b"".join(
        struct.pack(_HEAD, name, -1 if value is None else len(value)) + (value or b"")
        for name, value in values.items()
    )


def _read_log() -> tuple[dict[bytes, bytes | None], bytes]:
    """The newest value of each name, and the log so far."""
    if NvsPartition.was_erased:  # ESP-IDF would go on by the index that it has in RAM.
        raise RuntimeError("NVS used after its partition was erased, without a restart")
    image, end = _read_image(), 0
    values: dict[bytes, bytes | None] = {}
    while end < _LOG_BYTES and image[end] != _ERASED[0]:
        name, size = struct.unpack_from(_HEAD, image, end)
        end += _HEAD_BYTES + max(size, 0)
        values[name.rstrip(b"\0")] = None if size < 0 else image[end - size : end]
    return values, image[:end]


def _path() -> str:
    return str(_sim.option("flash")).rpartition("/")[0] + "/nvs.img"


def _read_image() -> bytes:
    vfs.VfsPosix().open(_path(), "ab").close()
    with vfs.VfsPosix().open(_path(), "rb") as file:
        return _padded(file.read())


def _write_image(data: bytes) -> None:
    with vfs.VfsPosix().open(_path(), "r+b") as file:
        file.write(_padded(data))


def _padded(data: bytes) -> bytes:
    return data + _ERASED * (BLOCKS * BLOCK_BYTES - len(data))
