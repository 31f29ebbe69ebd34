"""The few small values that are kept outside the file system, in the `nvs` partition."""

import esp32

_MAX_VALUE_BYTES = 64
_NOT_FOUND = -0x1102  # ESP_ERR_NVS_NOT_FOUND
_BLOCKS = 6
_ERASE_BLOCK = 6

_nvs = esp32.NVS("tabclaw")  # MicroPython never closes one, so this is the only one.


def read(name: str) -> bytes:
    """Empty if there is none. Any other failure is raised, so that it never passes for that."""
    value = bytearray(_MAX_VALUE_BYTES)
    try:
        return bytes(value[: _nvs.get_blob(name, value)])
    except OSError as error:
        if error.errno != _NOT_FOUND:
            raise
        return b""


def write(name: str, value: bytes) -> None:
    _nvs.set_blob(name, value)
    _nvs.commit()


def remove(name: str) -> None:
    if read(name):
        _nvs.erase_key(name)
        _nvs.commit()


def erase_all() -> None:
    """Erases the blocks, as `remove` only marks a value as deleted. Restart before further use."""
    partition = esp32.Partition("nvs")
    for block in range(_BLOCKS):
        partition.ioctl(_ERASE_BLOCK, block)
