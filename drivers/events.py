"""The events of the device's sensors."""

from typing import TYPE_CHECKING, TypedDict

from system.events import EventKind

if TYPE_CHECKING:
    from system.events import Named

    class Sensing(TypedDict):
        active: bool
        owner: str

    class BatteryState(TypedDict):
        state: str
        percent: int | None
        low: bool


CAMERA: EventKind[Sensing] = EventKind("camera")
MICROPHONE: EventKind[Sensing] = EventKind("microphone")
GESTURE: EventKind[Named] = EventKind("gesture")
BATTERY: EventKind[BatteryState] = EventKind("battery")
