"""MQTT, with Home Assistant's discovery."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from firmware.parts import Parts


def attach(parts: Parts) -> None:
    pass
