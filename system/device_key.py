"""The key that seals this device's secrets. It is in the `nvs` partition, outside the files."""

import binascii
import os

import _cipher
import esp32

_NAMESPACE, _NAME = "tabclaw", "key"
_KEY_BYTES = 32
_NONCE_BYTES = 12
_NOT_FOUND = -0x1102  # ESP_ERR_NVS_NOT_FOUND
_NVS_BLOCKS = 6
_ERASE_BLOCK = 6

_nvs = esp32.NVS(_NAMESPACE)  # MicroPython never closes one, so this is the only one.


def seal(data: bytes, label: str) -> str:
    """Text that only this device can open, and only with that label. The first makes the key."""
    nonce = os.urandom(_NONCE_BYTES)
    box = nonce + _cipher.encrypt(_read() or _make(), nonce, label.encode(), data)
    return binascii.b2a_base64(box, newline=False).decode()


def unseal(sealed: str, label: str) -> bytes:
    """Raises ValueError if the text was changed, or its key is gone."""
    box = binascii.a2b_base64(sealed)
    return _cipher.decrypt(_read(), box[:_NONCE_BYTES], label.encode(), box[_NONCE_BYTES:])


def destroy() -> None:
    """Nothing that was sealed can be opened again. Restart before anything else is sealed.

    The whole partition is erased, as NVS itself would only mark the key as deleted.
    """
    partition = esp32.Partition("nvs")
    for block in range(_NVS_BLOCKS):
        partition.ioctl(_ERASE_BLOCK, block)


def _read() -> bytes:
    """Empty if there is none. Any other failure is raised, so that a key is never replaced."""
    key = bytearray(_KEY_BYTES)
    try:
        _nvs.get_blob(_NAME, key)
    except OSError as error:
        if error.errno != _NOT_FOUND:
            raise
        return b""
    return bytes(key)


def _make() -> bytes:
    key = os.urandom(_KEY_BYTES)  # The ESP32-P4 keeps its noise source on after boot.
    _nvs.set_blob(_NAME, key)
    _nvs.commit()
    return key
