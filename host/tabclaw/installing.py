"""Puts an app on the device, over the cable."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tabclaw import transfer
from tabclaw.errors import UserError
from tabclaw.link import DeviceError, Link, Message
from tabclaw.packing import ENDING, App

MAX_PACKAGE_BYTES = 576 * 1024  # As on the device.
TIMEOUT_S = 180  # It may download, compile and write 64 files.
_UPLOAD = "/flash/tmp/upload" + ENDING


def push(link: Link, app: App, allow: bool = False) -> Message:
    """The author's own app, which needs no review."""
    data = app.package()
    with uploaded(link, data) as path:
        return accept(link, {"path": path}, hashlib.sha256(data).hexdigest(), allow)


def review(link: Link, origin: Message) -> Message:
    """What the package is and asks for. `origin` has its `url`, or its `path` on the device."""
    return link.request("app_install", TIMEOUT_S, **origin)


def accept(link: Link, origin: Message, sha256: str, allow: bool) -> Message:
    return link.request("app_install", TIMEOUT_S, accept=sha256, allow=allow, **origin)


def read_package(file: Path) -> bytes:
    with file.open("rb") as opened:
        data = opened.read(MAX_PACKAGE_BYTES + 1)
    if len(data) > MAX_PACKAGE_BYTES:
        raise UserError(f"{file} is too large: a package holds {MAX_PACKAGE_BYTES:,} bytes.")
    return data


@contextmanager
def uploaded(link: Link, data: bytes, path: str = _UPLOAD) -> Iterator[str]:
    """On the device for as long as the block lasts."""
    transfer.write(link, path, data)
    try:
        yield path
    finally:
        with suppress(DeviceError):
            link.request("fs_remove", path=path, card=True)
