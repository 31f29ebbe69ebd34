"""The key that seals this device's secrets. It is in the `nvs` partition, outside the files."""

import binascii
import os

import _cipher

from system import nvs

_NAME = "key"
_KEY_BYTES = 32
_NONCE_BYTES = 12


def seal(data: bytes, label: str) -> str:
    """Text that only this device can open, and only with that label. The first makes the key."""
    nonce = os.urandom(_NONCE_BYTES)
    box = nonce + _cipher.encrypt(nvs.read(_NAME) or _make(), nonce, label.encode(), data)
    return binascii.b2a_base64(box, newline=False).decode()


def unseal(sealed: str, label: str) -> bytes:
    """Raises ValueError if the text was changed, or its key is gone."""
    box = binascii.a2b_base64(sealed)
    return _cipher.decrypt(nvs.read(_NAME), box[:_NONCE_BYTES], label.encode(), box[_NONCE_BYTES:])


def _make() -> bytes:
    key = os.urandom(_KEY_BYTES)  # The ESP32-P4 keeps its noise source on after boot.
    nvs.write(_NAME, key)
    return key
