"""The Base64 of Python's `base64`."""

import binascii

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def b64encode(data: bytes) -> bytes:
    return binascii.b2a_base64(data, newline=False)


def b64decode(data: Any) -> bytes:
    return binascii.a2b_base64(data)


def urlsafe_b64encode(data: bytes) -> bytes:
    return b64encode(data).replace(b"+", b"-").replace(b"/", b"_")


def urlsafe_b64decode(data: Any) -> bytes:
    data = data.encode() if isinstance(data, str) else data
    return b64decode(data.replace(b"-", b"+").replace(b"_", b"/"))
