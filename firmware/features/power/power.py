"""The battery's watch, the screen's sleep, and turning the device off."""

import time
from typing import TYPE_CHECKING

from drivers.devices import Unavailable
from drivers.events import BATTERY, CAMERA, MICROPHONE
from firmware.features.power.declared import (
    NIGHT_FROM_HOUR,
    NIGHT_UNTIL_HOUR,
    SLEEP_ON_BATTERY_S,
    SLEEP_ON_USB_S,
    STAY_ON_CHARGING,
)
from system import log
from ui import icons, theme
from ui.banners import Banner

if TYPE_CHECKING:
    from drivers.devices import Devices
    from drivers.events import BatteryState
    from system.clock import Clock
    from system.events import Events
    from system.settings import Settings
    from ui.shell import Shell

POLL_MS = 2000  # Neither the monitor nor the charger has a line to the processor.
ASLEEP_POLL_MS = 10_000
LOW_PERCENT = 15
RECOVERED_PERCENT = 20
MIN_STEP_PERCENT = 2  # The voltage wavers with the load.
NIGHT_PERCENT = 5
DIM_AFTER_MS = 15_000
HOME_AFTER_MS = 120_000
_LEFT_WHEN_IDLE = ("chat", "settings")


class Power:
    """The watch over the battery and the idle screen. `battery` is the last reading."""

    def __init__(
        self, devices: Devices, settings: Settings, events: Events, shell: Shell, clock: Clock
    ) -> None:
        self.battery: BatteryState = {"state": "unknown", "percent": None, "low": False}
        self._screen = devices.get("screen")
        self._devices = devices
        self._settings = settings
        self._events = events
        self._shell = shell
        self._clock = clock
        self._sensing: set[str] = set()
        shell.wake = self._screen.wake
        events.on(CAMERA, lambda event: self._note_sensor(CAMERA, event["active"]))
        events.on(MICROPHONE, lambda event: self._note_sensor(MICROPHONE, event["active"]))

    async def run(self) -> None:
        while True:
            self._check_battery()
            self._check_idleness()
            await self._shell.rest.pause(POLL_MS, ASLEEP_POLL_MS)

    def sleep(self) -> bool:
        """Puts the screen to sleep, unless the camera or microphone is on. The agent goes on."""
        if not self._sensing:
            self._screen.sleep()
        return not self._sensing

    def turn_off(self) -> None:
        """Ends only by raising Unavailable. Every file is whole at any moment, so none is saved."""
        log.info("Powering off")
        self._devices.get("switches").power_off()
        raise Unavailable("The power stayed on. Unplug the USB cable and try again.")

    def _note_sensor(self, sensor: str, is_on: bool) -> None:
        """Its indicator must be seen."""
        (self._sensing.add if is_on else self._sensing.discard)(sensor)
        self._screen.wake()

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
            self._screen.wake()  # The cable went in or came out.
        self.battery = {"state": state, "percent": percent, "low": is_low}
        self._shell.status_bar.battery.show(percent, state == "charging", is_low)
        if not is_low:
            self._shell.banners.clear("battery")
        elif not last["low"]:
            banner = Banner(icons.BATTERY, theme.DANGER, "Plug in USB power soon.", "Battery low")
            self._shell.banners.show("battery", banner, needs_owner=True)
        self._events.emit(BATTERY, self.battery)

    def _check_idleness(self) -> None:
        is_on_battery = self.battery["state"] == "discharging"
        limit_s = self._settings[SLEEP_ON_BATTERY_S if is_on_battery else SLEEP_ON_USB_S]
        # Ticks wrap within days, which makes a long idleness look negative.
        unused_ms = abs(time.ticks_diff(time.ticks_ms(), self._screen.used_at))
        stays_on = self._settings[STAY_ON_CHARGING] and not is_on_battery
        is_dim = stays_on and unused_ms >= DIM_AFTER_MS and self._is_night()
        self._screen.dim(NIGHT_PERCENT if is_dim else 100)
        if stays_on:
            if unused_ms >= HOME_AFTER_MS and self._may_go_home():
                self._shell.home()
        elif limit_s and not self._screen.is_asleep and unused_ms >= 1000 * limit_s:
            self.sleep()

    def _is_night(self) -> bool:
        start, end = self._settings[NIGHT_FROM_HOUR], self._settings[NIGHT_UNTIL_HOUR]
        return self._clock.is_set and (self._clock.local()[3] - start) % 24 < (end - start) % 24

    def _may_go_home(self) -> bool:
        """Not from a form, a question, work in hand, or an app that the owner left to watch."""
        shell = self._shell
        is_busy = (
            self._sensing or shell.edge.is_on or shell.dialog.is_open or shell.keyboard.is_shown
        )
        return shell.app.name in _LEFT_WHEN_IDLE and len(shell.pages) == 1 and not is_busy
