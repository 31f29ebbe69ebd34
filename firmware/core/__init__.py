"""Sets the core's parts to work. Every guard is here or below, so no feature can take one away."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from firmware.parts import Parts, SafeParts
    from system.card import Card


def attach_safe_mode(parts: SafeParts) -> None:
    from firmware.core import screen

    _attach_essentials(parts, card=None)
    screen.attach_safe_mode(parts)


def attach(parts: Parts) -> None:
    from firmware.core import apps, channels, peripherals, screen, sealing, tether

    _attach_essentials(parts, parts.card)
    screen.attach(parts)
    channels.attach(parts)
    tether.attach(parts)
    apps.attach(parts)
    peripherals.attach(parts)
    sealing.attach(parts)


def _attach_essentials(parts: SafeParts, card: Card | None) -> None:
    from firmware.core import backup, lock, network, serial, watchdog

    watchdog.attach(parts)
    serial.attach(parts, card)
    backup.attach(parts, card)
    lock.attach(parts)
    network.attach(parts)
