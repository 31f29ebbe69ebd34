"""Keeps the device on Wi-Fi, and its clock right."""

from typing import TYPE_CHECKING

from system import sntp
from system.events import SCREEN_SLEEP
from system.net.deadline import CHECK_MS, Deadline
from system.wifi import ASLEEP_LOOK_MS

if TYPE_CHECKING:
    from firmware.parts import SafeParts
    from system.events import State


def attach(parts: SafeParts) -> None:
    board, settings, wifi, clock = parts.board, parts.settings, parts.wifi, parts.clock

    def pace_deadlines(screen: State) -> None:
        """They ask whether Wi-Fi is up, which in sleep is seldom looked at."""
        Deadline.check_ms = ASLEEP_LOOK_MS if screen["state"] == "asleep" else CHECK_MS

    parts.events.on(SCREEN_SLEEP, pace_deadlines)
    parts.serve("Wi-Fi", wifi.run())
    keep_time = sntp.keep_time(clock, wifi, parts.http, settings, parts.events, board.time_server)
    parts.serve("network time", keep_time)
    if board.provision:
        parts.serve("provisioning", board.provision(settings, parts.events, wifi, clock))
