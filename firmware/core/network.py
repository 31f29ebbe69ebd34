"""Keeps the device on Wi-Fi, and its clock right."""

from typing import TYPE_CHECKING

from system import sntp

if TYPE_CHECKING:
    from firmware.parts import SafeParts


def attach(parts: SafeParts) -> None:
    board, settings, wifi, clock = parts.board, parts.settings, parts.wifi, parts.clock
    parts.serve("Wi-Fi", wifi.run())
    parts.serve(
        "network time", sntp.keep_time(clock, wifi, parts.http, settings, board.time_server)
    )
    if board.provision:
        parts.serve("provisioning", board.provision(settings, parts.events, wifi, clock))
