"""The device's events, under the names that a job can wait for."""

from typing import TYPE_CHECKING, Callable

from drivers.events import BATTERY, GESTURE
from system.events import BOOTED, TRIGGER, WIFI

if TYPE_CHECKING:
    from drivers.events import BatteryState
    from system.events import Events

NAMES = (
    "boot wifi_connected wifi_disconnected battery_low charger_connected charger_disconnected "
    "shake face_down lift person_detected"
)

GESTURES = ("shake", "face_down", "lift")


def follow(events: Events, fire: Callable[[str, str], None]) -> None:
    """From now on, `fire` gets the name and the detail of each."""
    states = {"wifi_connected": False, "battery_low": False}

    def note(is_on: bool, rise: str, fall: str = "") -> None:
        was_on = states.get(rise, is_on)
        states[rise] = is_on
        if is_on != was_on and (is_on or fall):
            fire(rise if is_on else fall, "")

    def on_battery(battery: BatteryState) -> None:
        if battery["state"] != "unknown":
            note(battery["low"], "battery_low")
            note(battery["state"] != "discharging", "charger_connected", "charger_disconnected")

    events.after((BOOTED,), lambda: fire("boot", ""))
    events.on(TRIGGER, lambda event: fire(event["name"], event.get("detail", "")))
    events.on(GESTURE, lambda event: fire(event["name"], ""))
    events.on(
        WIFI, lambda now: note(now["state"] == "online", "wifi_connected", "wifi_disconnected")
    )
    events.on(BATTERY, on_battery)
