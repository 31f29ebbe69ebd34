"""MaixCAM cameras, which connect to the device over TCP."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from firmware.parts import Parts


def attach(parts: Parts) -> None:
    pass
