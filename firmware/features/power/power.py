"""Watches the battery, puts the screen to sleep, and turns the device off."""

import asyncio
import time
from typing import TYPE_CHECKING, Any

from drivers.devices import Unavailable
from drivers.events import BATTERY
from system import log

if TYPE_CHECKING:
    from drivers.devices import Devices
    from system.events import Events
    from system.settings import Settings

POLL_MS = 1000
LOW_PERCENT = 15
RECOVERED_PERCENT = 20
MIN_STEP_PERCENT = 2  # The voltage wavers with the load.

_WAKING_EVENTS = ("approval_requested", "turn_started", "turn_finished", "app_started", "reminder")
_PRIVACY_EVENTS = ("camera", "microphone")  # Their indicators must be seen.


class Power:
    """`battery` is the last `battery` event: `state`, `percent` and `low`."""

    def __init__(self, devices: Devices, settings: Settings, events: Events) -> None:
        self.battery: dict[str, Any] = {"state": "unknown", "percent": None, "low": False}
        self.screen = devices.get("screen")
        self._devices = devices
        self._settings = settings
        self._events = events
        self._sensing: set[str] = set()
        events.subscribe(self._on_event)

    async def run(self) -> None:
        while True:
            self._check_battery()
            self._check_idleness()
            await asyncio.sleep_ms(POLL_MS)

    def sleep(self) -> bool:
        """Darkens the screen, unless the camera or microphone is on. All else goes on running."""
        if not self._sensing:
            self.screen.sleep()
        return not self._sensing

    def turn_off(self) -> None:
        """Ends only by raising Unavailable. Every file is whole at any moment, so none is saved."""
        log.info("Powering off")
        self._devices.get("switches").power_off()
        raise Unavailable("The power stayed on. Unplug the USB cable and try again.")

    def _on_event(self, event: dict[str, Any]) -> None:
        kind = event["kind"]
        if kind in _PRIVACY_EVENTS:
            (self._sensing.add if event["active"] else self._sensing.discard)(kind)
            self.screen.wake()
        elif kind in _WAKING_EVENTS or (kind == "gesture" and event["name"] == "lift"):
            self.screen.wake()

    def _check_battery(self) -> None:
        try:
            reading = self._devices.get("battery").describe()
        except Unavailable:
            reading = {"state": "unknown", "percent": None}
        state, percent, last = reading["state"], reading["percent"], self.battery
        limit = RECOVERED_PERCENT if last["low"] else LOW_PERCENT
        is_low = state == "discharging" and percent <= limit
        is_same = (state, is_low) == (last["state"], last["low"])
        if is_same and (percent is None or abs(percent - last["percent"]) < MIN_STEP_PERCENT):
            return
        if (state == "discharging") != (last["state"] == "discharging"):
            self.screen.wake()  # The cable went in or came out.
        self.battery = {"state": state, "percent": percent, "low": is_low}
        self._events.emit(BATTERY, self.battery)

    def _check_idleness(self) -> None:
        is_on_battery = self.battery["state"] == "discharging"
        limit_s = self._settings.get("sleep_on_battery_s" if is_on_battery else "sleep_on_usb_s")
        # Ticks wrap within days, which makes a long idleness look negative.
        unused_ms = abs(time.ticks_diff(time.ticks_ms(), self.screen.used_at))
        if limit_s and not self.screen.is_asleep and unused_ms >= 1000 * limit_s:
            self.sleep()
